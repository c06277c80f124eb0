use triggers_core::LookupScalar;

#[derive(LookupScalar)]
union Bits {
    //~ unsupported_item
    int: u64,
    float: f64,
}

fn main() {}
