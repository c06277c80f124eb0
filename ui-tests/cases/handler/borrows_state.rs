use triggers_core::{Answer, LookupParams, LookupResult};

#[derive(LookupParams)]
struct Params {
    id: String,
}

#[derive(LookupResult)]
struct Balance {
    cents: i64,
}

struct Accounts;

async fn balance(_: &Accounts, _: Params) -> Answer<Balance> {
    Ok(None)
}

fn main() {
    let accounts = std::sync::Arc::new(Accounts);
    let builder = triggers_core::Service::builder("wallet");
    let _ = builder.lookup_with("balance", accounts, balance); //~ E0277
}
