use triggers_core::LookupScalar;

enum Tier {
    Free,
}

#[derive(LookupScalar)]
struct Wanted(Tier);

fn main() {}
