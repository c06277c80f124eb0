use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    #[manifest(display, via = triggers_core::via::Secret)] //~ bad_attribute
    id: String,
}

fn main() {}
