use triggers_core::LookupScalar;

#[derive(LookupScalar)]
enum Kyc {
    Pending = 1,
    Verified = 2,
}

fn main() {}
