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
    async fn balance(&self, params: Params) -> Answer<Balance>;

    #[cfg(not(doc))]
    #[manifest(rename = "balance")] //~ duplicate_lookup
    async fn credit(&self, params: Params) -> Answer<Balance>;
}

fn main() {}
