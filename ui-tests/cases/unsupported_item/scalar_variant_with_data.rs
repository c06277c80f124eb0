use triggers_core::LookupScalar;

#[derive(LookupScalar)]
enum Tier {
    Free,
    Paid(u32), //~ unsupported_item
}

fn main() {}
