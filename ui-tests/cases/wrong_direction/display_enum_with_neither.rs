use triggers_core::LookupScalar;

#[derive(LookupScalar)]
#[manifest(display)]
enum Tier {
    //~ wrong_direction
    Free,
}

fn main() {}
