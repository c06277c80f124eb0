use triggers_core::{Answer, LookupParams, lookups};

#[derive(LookupParams)]
struct Params {
    id: String,
}

struct Balance {
    cents: i64,
}

type Outcome = Answer<Balance>;

#[lookups(service = "wallet")]
trait Wallet {
    async fn balance(&self, params: Params) -> Outcome; //~ missing_derive
}

fn main() {}
