use triggers_core::LookupScalar;

#[derive(LookupScalar)]
enum Tier {
    #[manifest(renam = "free")]
    Free,
}

fn main() {}
