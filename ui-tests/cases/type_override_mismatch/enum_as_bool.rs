use triggers_core::LookupScalar;

#[derive(LookupScalar)]
#[manifest(type = "bool")] //~ type_override_mismatch
enum Switch {
    Off,
    On,
}

fn main() {}
