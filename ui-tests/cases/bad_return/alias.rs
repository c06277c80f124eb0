use triggers_core::{LookupParams, LookupResult, lookups};

#[derive(LookupParams)]
struct Params {
    id: String,
}

#[derive(LookupResult)]
struct Balance {
    cents: i64,
}

type Outcome = anyhow::Result<Balance>;

#[lookups(service = "wallet")]
trait Wallet {
    async fn balance(&self, params: Params) -> Outcome; //~ bad_return
}

fn main() {}
