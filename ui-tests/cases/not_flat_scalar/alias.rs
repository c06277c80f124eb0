use triggers_core::LookupParams;

type Tags = Vec<String>;

#[derive(LookupParams)]
struct Params {
    tags: Tags, //~ not_flat_scalar
}

fn main() {}
