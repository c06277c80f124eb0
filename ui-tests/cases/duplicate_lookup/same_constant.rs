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

    #[allow(non_snake_case)]
    async fn BALANCE(&self, params: Params) -> Answer<Balance>; //~ duplicate_lookup
}

fn main() {}
