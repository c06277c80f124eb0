use triggers_core::{LookupParams, LookupScalar};

#[nutype::nutype(validate(greater = 0), derive(Debug), derive_unchecked(LookupScalar))]
struct Stake(i64);

#[derive(LookupParams)]
struct Params {
    stake: Stake, //~ validation_bypassed
}

fn main() {}
