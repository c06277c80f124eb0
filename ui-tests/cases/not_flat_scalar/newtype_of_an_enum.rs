use triggers_core::LookupScalar;

enum Tier {
    Free,
}

#[derive(LookupScalar)]
struct Wanted(Tier); //~ not_flat_scalar

fn main() {}
