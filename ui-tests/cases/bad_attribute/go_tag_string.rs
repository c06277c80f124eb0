use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    #[manifest("type=int")] //~ bad_attribute
    id: f64,
}

fn main() {}
