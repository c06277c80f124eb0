use triggers_core::{Answer, LookupResult, lookups};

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
    async fn balance(&self, params: Params) -> Answer<Balance>; //~ missing_derive
    async fn credit(&self, params: Params) -> Answer<Balance>;
}

fn main() {}
