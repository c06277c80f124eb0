use triggers_core::{LookupParams, LookupResult, lookups};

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
    async fn balance(&self, params: Params) -> bool; //~ bad_return
}

fn main() {}
