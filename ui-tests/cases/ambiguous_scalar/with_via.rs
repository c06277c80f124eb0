use triggers_core::LookupScalar;

#[derive(serde::Serialize, serde::Deserialize, LookupScalar)]
#[manifest(via = triggers_core::via::UnixMillis)]
struct At(chrono::DateTime<chrono::Utc>); //~ ambiguous_scalar

fn main() {}
