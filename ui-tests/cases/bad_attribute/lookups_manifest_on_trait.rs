use triggers_core::{Answer, LookupParams, LookupResult, lookups};

#[derive(LookupParams)]
#[manifest(callable)]
struct Params {
    id: String,
}

#[derive(LookupResult)]
#[manifest(callable)]
struct Balance {
    cents: i64,
}

#[lookups(service = "wallet")]
#[manifest(callable)] //~ bad_attribute
trait Wallet {
    async fn balance(&self, params: Params) -> Answer<Balance>;
}

fn main() {}
