use triggers_core::{Answer, LookupParams, LookupResult, lookups};

#[derive(LookupParams)]
struct Params {
    id: String,
}

#[derive(LookupResult)]
struct Balance {
    cents: i64,
}

#[lookups(calable)] //~ bad_attribute
trait Wallet<P> {
    //~ generic_lookup
    async fn balance(&self, params: P) -> Answer<Balance>;
}

// Nothing below gets an error.

struct Accounts;

impl Wallet<Params> for Accounts {
    async fn balance(&self, _: Params) -> Answer<Balance> {
        Ok(None)
    }
}

async fn uses(client: triggers_core::Client, params: Params) -> anyhow::Result<()> {
    WalletService::builder(Accounts).build()?;
    WalletClient::new(client).balance(&params).await?.unwrap().cents;
    Ok(())
}

fn main() {}
