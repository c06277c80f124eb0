use triggers_core::LookupScalar;

#[derive(LookupScalar)]
enum Tier {
    Gold,
    #[serde(rename = "Gold")]
    Premium, //~ duplicate_wire_name
}

fn main() {}
