//! The client that `#[lookups]` writes, against the service that it writes.

use triggers_core::client::Limits;
use triggers_core::{Answer, CallErrorKind, Client, LookupParams, LookupResult, lookups};

#[derive(LookupParams)]
#[manifest(callable)]
struct Player {
    id: u8,
}

#[derive(Debug, PartialEq, LookupResult)]
#[manifest(callable)]
struct Balance {
    cents: i64,
}

/// The trait's types and names come from a macro's arguments, which have their own hygiene.
macro_rules! wallet {
    ($name:literal, $method:ident, $params:ty, $returns:ty) => {
        #[lookups(service = $name, callable)]
        trait Wallet {
            async fn $method(&self, params: $params) -> $returns;

            #[manifest(rename = "pay-out")]
            async fn pay(&self, params: $params) -> Result<Option<Balance>, &'static str>;
        }
    };
}

wallet!("wallet", balance, Player, Answer<Balance>);

struct Accounts;

impl Wallet for Accounts {
    async fn balance(&self, player: Player) -> Answer<Balance> {
        Ok((player.id == 1).then_some(Balance { cents: 250 }))
    }

    async fn pay(&self, _: Player) -> Result<Option<Balance>, &'static str> {
        Err("the bank is closed")
    }
}

#[tokio::test(start_paused = true)]
async fn each_method_calls_its_own_lookup_from_any_task() {
    let service = WalletService::builder(Accounts).build().unwrap();
    let wallet = WalletClient::new(Client::in_process([service], Limits::default()));
    assert_eq!(wallet.balance(&Player { id: 1 }).await, Ok(Some(Balance { cents: 250 })));
    assert_eq!(wallet.balance(&Player { id: 2 }).await, Ok(None));

    let task = tokio::spawn(async move { wallet.pay(&Player { id: 1 }).await });
    let error = task.await.unwrap().unwrap_err();
    assert_eq!(error.kind(), CallErrorKind::Service);
    assert!(error.to_string().contains("pay-out"), "{error}");
}

#[triggers_core::lookups(service = "ledger")]
trait Ledger {
    fn total(&self, params: Nothing) -> triggers_core::Answer<Total>;
}

#[derive(triggers_core::LookupParams)]
struct Nothing;

#[derive(triggers_core::LookupResult)]
struct Total {
    cents: i64,
}

impl Ledger for i64 {
    fn total(&self, _: Nothing) -> triggers_core::Answer<Total> {
        Ok(Some(Total { cents: *self }))
    }
}

#[tokio::test]
async fn a_trait_of_plain_fns_can_be_served_through_dyn() {
    let handlers: std::sync::Arc<dyn Ledger> = std::sync::Arc::new(5);
    let service = LedgerService::builder_from_arc(handlers).build().unwrap();
    assert_eq!(service.answer("total", b"{}").await, br#"{"found":true,"fields":{"cents":5}}"#);
}
