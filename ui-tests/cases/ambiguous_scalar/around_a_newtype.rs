use triggers_core::{LookupParams, LookupScalar};

#[derive(serde::Serialize, serde::Deserialize, LookupScalar)]
struct Raw(u8);

#[derive(serde::Serialize, serde::Deserialize, LookupScalar)]
struct Percent(Raw); //~ ambiguous_scalar

#[derive(LookupParams)]
struct Params {
    #[manifest(type = "double")]
    share: Percent,
}

fn main() {}
