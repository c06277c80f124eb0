use triggers_core::{LookupParams, LookupResult, lookups};

#[derive(LookupParams)]
struct Params {
    id: String,
}

#[derive(LookupResult)]
struct Balance {
    cents: i64,
}

struct Frozen;

#[lookups(service = "wallet")]
trait Wallet {
    async fn balance(&self, params: Params) -> Result<Option<Balance>, Frozen>; //~ bad_return
}

fn main() {}
