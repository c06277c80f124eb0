use triggers_core::{Answer, LookupParams, LookupResult, lookups};

#[derive(LookupParams)]
struct Params;

#[derive(LookupResult)]
struct Balance {
    cents: i64,
}

#[lookups(service = "wallet")]
#[async_trait::async_trait] //~ not_a_lookup
trait Wallet {
    async fn balance(&self, params: Params) -> Answer<Balance>;
}

fn main() {}
