use triggers_core::LookupScalar;

#[derive(LookupScalar)]
#[manifest(display)]
enum Tier {
    Free,
}

fn main() {}
