use triggers_core::{Answer, LookupParams, LookupResult, lookups};

#[derive(LookupParams)]
#[manifest(callable)]
struct Params {
    id: String,
}

#[derive(LookupResult)]
struct Balance {
    cents: i64,
}

#[lookups(service = "wallet", callable)]
trait Wallet {
    async fn balance(&self, params: Params) -> Answer<Balance>; //~ not_callable
}

fn main() {}
