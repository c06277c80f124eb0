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
trait Wallet<R> {
    //~ generic_lookup
    async fn balance(&self, params: Params) -> Answer<R>;
}

fn main() {}
