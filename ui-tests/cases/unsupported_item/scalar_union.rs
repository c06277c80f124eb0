use triggers_core::LookupScalar;

#[derive(LookupScalar)]
union Bits {
    int: u64,
    float: f64,
}

fn main() {}
