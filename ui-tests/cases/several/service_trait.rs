use triggers_core::{Answer, LookupParams, LookupResult, lookups};

#[derive(LookupParams)]
#[manifest(callable)]
struct Params {
    id: String,
}

#[derive(LookupResult)]
#[manifest(callable)]
struct Balance {
    cents: i64,
}

struct Plain;

#[derive(LookupResult)]
struct Served {
    cents: i64,
}

#[lookups(service = "wallet", callable)]
trait Wallet {
    async fn mutable(&mut self, _: Params) -> Answer<Balance>; //~ bad_receiver
    async fn free(_: Params) -> Answer<Balance>; //~ bad_receiver
    async fn empty(&self) -> Answer<Balance>; //~ bad_params
    async fn pair(&self, _: u8, _: u8) -> Answer<Balance>; //~ bad_params
    async fn borrowed(&self, _: &Params) -> Answer<Balance>; //~ bad_params
    async fn generic<P>(&self, _: P) -> Answer<Balance>; //~ generic_lookup
    async fn certain(&self, _: Params) -> anyhow::Result<Balance>; //~ bad_return
    fn infallible(&self, _: Params) -> Option<Balance>; //~ bad_return
    async fn failing(&self, _: Params) -> Result<Option<Balance>, ()>; //~ bad_return
    async fn plain(&self, _: Plain) -> Answer<Balance>; //~ missing_derive
    async fn served(&self, _: Params) -> Answer<Served>; //~ not_callable
    #[manifest(rename = "a.b")] //~ bad_name
    async fn dotted(&self, _: Params) -> Answer<Balance>;
    const LIMIT: u8; //~ not_a_lookup
}

// Nothing below gets an error.

struct Accounts;

impl Wallet for Accounts {
    async fn mutable(&mut self, _: Params) -> Answer<Balance> {
        todo!()
    }
    async fn free(_: Params) -> Answer<Balance> {
        todo!()
    }
    async fn empty(&self) -> Answer<Balance> {
        todo!()
    }
    async fn pair(&self, _: u8, _: u8) -> Answer<Balance> {
        todo!()
    }
    async fn borrowed(&self, _: &Params) -> Answer<Balance> {
        todo!()
    }
    async fn generic<P>(&self, _: P) -> Answer<Balance> {
        todo!()
    }
    async fn certain(&self, _: Params) -> anyhow::Result<Balance> {
        todo!()
    }
    fn infallible(&self, _: Params) -> Option<Balance> {
        todo!()
    }
    async fn failing(&self, _: Params) -> Result<Option<Balance>, ()> {
        todo!()
    }
    async fn plain(&self, _: Plain) -> Answer<Balance> {
        todo!()
    }
    async fn served(&self, _: Params) -> Answer<Served> {
        todo!()
    }
    async fn dotted(&self, _: Params) -> Answer<Balance> {
        todo!()
    }
    const LIMIT: u8 = 1;
}

async fn uses(client: WalletClient, params: Params) -> anyhow::Result<()> {
    let service = WalletService::builder(Accounts).build()?;
    WalletService::manifest()?;
    service.call(WalletService::MUTABLE, &params).await?.unwrap().cents;
    service.call(WalletService::CERTAIN, &params).await?.unwrap().cents;
    service.call(WalletService::DOTTED, &params).await?.unwrap().cents;
    client.mutable(&params).await?.unwrap().cents;
    client.free(&params).await?.unwrap().cents;
    client.empty().await?.unwrap().cents;
    client.pair(&1, &2).await?.unwrap().cents;
    client.borrowed(&params).await?.unwrap().cents;
    client.generic(&params).await?.unwrap().cents;
    client.certain(&params).await?.unwrap().cents;
    client.infallible(&params).await?.unwrap().cents;
    client.failing(&params).await?.unwrap().cents;
    client.plain(&Plain).await?.unwrap().cents;
    client.served(&params).await?.unwrap().cents;
    Ok(())
}

fn main() {}
