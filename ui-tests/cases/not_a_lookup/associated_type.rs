use triggers_core::{LookupParams, LookupResult, lookups};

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
    type Error; //~ not_a_lookup
    async fn balance(&self, params: Params) -> Result<Option<Balance>, Self::Error>;
}

fn main() {}
