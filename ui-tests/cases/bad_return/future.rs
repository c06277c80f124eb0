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
    fn balance(&self, params: Params) -> impl Future<Output = Answer<Balance>>; //~ bad_return
}

fn main() {}
