use triggers_core::{Answer, LookupParams, LookupResult, lookups};

#[derive(LookupParams)]
struct Params;

#[derive(LookupResult)]
struct Balance {
    cents: i64,
}

#[async_trait::async_trait]
#[lookups(service = "wallet")]
trait Wallet {
    async fn balance(&self, params: Params) -> Answer<Balance>; //~ not_a_lookup
}

fn main() {}
