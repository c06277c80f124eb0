use triggers_core::{LookupParams, LookupScalar};

#[nutype::nutype(validate(greater = 0), derive(TryFrom), derive_unchecked(LookupScalar))]
#[manifest(inner)]
struct Stake(i64);

#[derive(LookupScalar)]
struct Bet(Stake);

#[derive(LookupParams)]
struct Params {
    bet: Bet, //~ validation_bypassed
}

fn main() {}
