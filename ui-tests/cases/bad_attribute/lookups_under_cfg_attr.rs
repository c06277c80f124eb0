use triggers_core::{Answer, LookupParams, LookupResult, lookups};

#[derive(LookupParams)]
struct Params {
    id: String,
}

#[derive(LookupResult)]
struct Balance {
    cents: i64,
}

#[lookups(service = "wallet")]
trait Wallet {
    #[cfg_attr(not(doc), manifest(rename = "credit"))] //~ bad_attribute
    async fn balance(&self, params: Params) -> Answer<Balance>;
}

fn main() {}
