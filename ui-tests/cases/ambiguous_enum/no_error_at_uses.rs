use triggers_core::{LookupParams, LookupScalar};

#[derive(LookupScalar)]
#[repr(C, align(4))]
enum Kyc {
    Pending,
    Verified = 2, //~ ambiguous_enum
}

#[derive(LookupParams)]
struct Params {
    #[manifest(type = "int")]
    kyc: Kyc,
}

fn main() {}
