use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    grade: char,
}

fn main() {}
