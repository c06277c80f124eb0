use triggers_core::LookupScalar;

#[derive(serde::Serialize, serde::Deserialize, LookupScalar)]
struct Address(std::net::IpAddr); //~ ambiguous_scalar

fn main() {}
