use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    tags: Labels,
    notes: Labels,
}

type Labels = Vec<String>;

fn main() {}
