use triggers_core::LookupScalar;

#[derive(LookupScalar)]
struct Id {
    value: String,
}

fn main() {}
