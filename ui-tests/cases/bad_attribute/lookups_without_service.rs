use triggers_core::{Answer, LookupParams, LookupResult, lookups};

#[derive(LookupParams)]
struct Params {
    id: String,
}

#[derive(LookupResult)]
struct Balance {
    cents: i64,
}

#[lookups] //~ bad_attribute
trait Wallet {
    async fn balance(&self, params: Params) -> Answer<Balance>;
}

fn main() {}
