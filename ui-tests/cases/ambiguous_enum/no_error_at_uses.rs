use triggers_core::{LookupParams, LookupScalar};

#[derive(LookupScalar)]
#[repr(C, align(4))]
enum Kyc {
    Pending,
    Verified = 2,
}

#[derive(LookupParams)]
struct Params {
    #[manifest(type = "int")]
    kyc: Kyc,
}

fn main() {}
