use triggers_core::{LookupParams, LookupResult};

#[derive(LookupParams)]
struct Params {
    id: String,
}

#[derive(LookupResult)]
#[manifest(callable)]
struct Balance {
    cents: i64,
}

const BALANCE: triggers_core::Lookup<Params, Balance> = triggers_core::Lookup::new("balance");

async fn call(client: triggers_core::Client, params: Params) -> anyhow::Result<()> {
    client.call("wallet", BALANCE, &params).await?; //~ E0277
    Ok(())
}

fn main() {}
