use triggers_core::LookupScalar;

#[derive(LookupScalar)]
enum Tier {
    #[manifest(renam = "free")] //~ bad_attribute
    Free,
}

fn main() {}
