use triggers_core::{Answer, LookupParams, LookupResult, lookups};

#[derive(LookupParams)]
struct Params {
    id: String,
}

#[derive(LookupResult)]
struct Balance {
    cents: i64,
}

macro_rules! balance {
    () => {
        fn balance(&self, params: Params) -> Answer<Balance>;
    };
}

#[lookups(service = "wallet")]
trait Wallet {
    balance!(); //~ not_a_lookup
}

fn main() {}
