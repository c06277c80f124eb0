use triggers_core::LookupScalar;

#[derive(LookupScalar)]
struct Id {
    //~ unsupported_item
    value: String,
}

fn main() {}
