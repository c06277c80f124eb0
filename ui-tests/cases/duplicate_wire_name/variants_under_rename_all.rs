use triggers_core::LookupScalar;

#[derive(LookupScalar)]
#[serde(rename_all = "lowercase")]
enum Unit {
    Mb,
    MB, //~ duplicate_wire_name
}

fn main() {}
