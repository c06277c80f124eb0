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
}

struct Accounts;

impl Wallet for Accounts {
    async fn balance(&self, _: Params) -> Answer<Balance> {
        Ok(None)
    }

    async fn credit(&self, _: Params) -> Answer<Balance> {
        //~ E0407
        Ok(None)
    }
}

fn main() {}
