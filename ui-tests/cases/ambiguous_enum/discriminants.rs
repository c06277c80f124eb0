use triggers_core::LookupScalar;

#[derive(LookupScalar)]
enum Kyc {
    Pending = 1, //~ ambiguous_enum
    Verified = 2,
}

fn main() {}
