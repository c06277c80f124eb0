use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    grade: char, //~ not_flat_scalar
}

fn main() {}
