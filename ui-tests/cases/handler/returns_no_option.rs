use triggers_core::{LookupError, LookupParams, LookupResult};

#[derive(LookupParams)]
struct Params {
    id: String,
}

#[derive(LookupResult)]
struct Balance {
    cents: i64,
}

async fn balance(_: Params) -> Result<Balance, LookupError> {
    Ok(Balance { cents: 1 })
}

fn main() {
    let _ = triggers_core::Service::builder("wallet").lookup("balance", balance); //~ E0277
}
