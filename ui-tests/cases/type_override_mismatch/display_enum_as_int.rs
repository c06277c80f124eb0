use triggers_core::LookupScalar;

#[derive(LookupScalar)]
#[manifest(display, type = "int")] //~ type_override_mismatch
enum Tier {
    Free,
}

impl std::fmt::Display for Tier {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("free")
    }
}

fn main() {}
