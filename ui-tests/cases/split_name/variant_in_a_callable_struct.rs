use triggers_core::{LookupParams, LookupScalar};

#[derive(serde::Serialize, serde::Deserialize, LookupScalar)]
enum Tier {
    #[serde(rename(serialize = "GOLD", deserialize = "gold"))]
    Gold,
}

#[derive(LookupScalar)]
struct Wanted(Tier);

#[derive(LookupParams)]
#[manifest(callable)]
struct Params {
    tier: Tier,     //~ split_name
    wanted: Wanted, //~ split_name
}

fn main() {}
