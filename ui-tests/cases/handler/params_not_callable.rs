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

async fn call(service: triggers_core::Service, params: Params) -> anyhow::Result<()> {
    service.call(BALANCE, &params).await?; //~ E0277
    Ok(())
}

fn main() {}
