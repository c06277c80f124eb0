use std::sync::Arc;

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
    async fn balance(self: Arc<Self>, params: Params) -> Answer<Balance>; //~ bad_receiver
}

fn main() {}
