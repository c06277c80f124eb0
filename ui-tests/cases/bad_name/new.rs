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

#[lookups(service = "wallet", callable)]
trait Wallet {
    async fn new(&self, params: Params) -> Answer<Balance>; //~ bad_name
}

fn main() {}
