use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    tags: Labels,  //~ not_flat_scalar
    notes: Labels, //~ not_flat_scalar
}

type Labels = Vec<String>;

fn main() {}
