use triggers_core::LookupScalar;

#[derive(LookupScalar)]
#[manifest(type = "bool")]
enum Switch {
    Off,
    On,
}

fn main() {}
