use triggers_core::LookupScalar;

#[derive(LookupScalar)]
#[repr(u8)]
enum Kyc {
    Pending,
    Verified,
}

fn main() {}
