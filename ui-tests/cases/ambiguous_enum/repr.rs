use triggers_core::LookupScalar;

#[derive(LookupScalar)]
#[repr(u8)] //~ ambiguous_enum
enum Kyc {
    Pending,
    Verified,
}

fn main() {}
