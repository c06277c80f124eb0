use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    #[manifest(display, via = triggers_core::via::Secret)]
    id: String,
}

fn main() {}
