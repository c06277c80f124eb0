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
    async fn balance(&self) -> Answer<Balance>; //~ bad_params
}

fn main() {}
