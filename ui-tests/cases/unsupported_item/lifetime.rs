use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params<'a> {
    id: &'a str,
}

fn main() {}
