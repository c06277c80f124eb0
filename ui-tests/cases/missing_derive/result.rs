use triggers_core::{Answer, LookupParams, lookups};

#[derive(LookupParams)]
#[manifest(callable)]
struct Params {
    id: String,
}

struct Balance {
    cents: i64,
}

#[lookups(service = "wallet", callable)]
trait Wallet {
    async fn balance(&self, params: Params) -> Answer<Balance>; //~ missing_derive
}

fn main() {}
