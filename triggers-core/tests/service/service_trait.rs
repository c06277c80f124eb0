//! `#[lookups]`: one trait gives what the builder and the client give by hand.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};
use std::thread;

use anyhow::ensure;
use triggers_core::{Answer, Lookup, LookupError, LookupParams, LookupResult, Manifest, lookups};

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

#[derive(Debug, PartialEq, LookupResult)]
#[manifest(callable)]
struct Thread {
    id: String,
}

struct Frozen;

impl From<Frozen> for LookupError {
    fn from(_: Frozen) -> Self {
        Self::public("frozen")
    }
}

type OwnAnswer<R> = Result<Option<R>, Frozen>;

#[lookups(service = "wallet", callable)]
trait Wallet {
    async fn balance(&self, params: Player) -> Answer<Balance>;

    #[manifest(rename = "pay-out")]
    async fn pay(&self, player: Player) -> anyhow::Result<Option<Balance>>;

    async fn r#match(&self, _: Player) -> OwnAnswer<Balance>;

    fn thread(&self, params: Player) -> OwnAnswer<Thread>;

    #[cfg(not(test))]
    async fn absent(&self, params: NoSuchType) -> Answer<NoSuchType>;

    #[cfg(not(test))]
    fn either(&self, params: Player) -> Answer<Thread>;

    #[cfg(test)]
    fn either(&self, params: Player) -> Answer<Balance>;
}

#[derive(Default)]
struct Accounts {
    cents: AtomicI64,
}

impl Wallet for Accounts {
    async fn balance(&self, player: Player) -> Answer<Balance> {
        tokio::task::yield_now().await;
        Ok((player.id == 1).then(|| Balance { cents: self.cents.load(Ordering::Relaxed) }))
    }

    async fn pay(&self, player: Player) -> anyhow::Result<Option<Balance>> {
        ensure!(player.id == 1, "a secret");
        Ok(Some(Balance { cents: self.cents.fetch_add(5, Ordering::Relaxed) + 5 }))
    }

    async fn r#match(&self, _: Player) -> OwnAnswer<Balance> {
        Err(Frozen)
    }

    fn thread(&self, _: Player) -> OwnAnswer<Thread> {
        Ok(Some(this_thread()))
    }

    fn either(&self, _: Player) -> Answer<Balance> {
        Ok(None)
    }
}

fn this_thread() -> Thread {
    Thread { id: format!("{:?}", thread::current().id()) }
}

const PLAYER: Player = Player { id: 1 };
const STRANGER: Player = Player { id: 2 };

#[test]
fn the_manifest_is_the_one_written_by_hand_and_the_one_that_is_served() {
    let by_hand = Manifest::builder("wallet")
        .declare::<Player, Balance>("balance")
        .declare::<Player, Balance>("pay-out")
        .declare::<Player, Balance>("match")
        .declare::<Player, Thread>("thread")
        .declare::<Player, Balance>("either");
    let manifest = WalletService::manifest().unwrap();
    assert_eq!(manifest, by_hand.build().unwrap());
    assert_eq!(&manifest, WalletService::builder(Accounts::default()).build().unwrap().manifest());
}

#[test]
fn a_constant_is_named_by_its_method_and_has_its_types() {
    const NAME: &str = WalletService::name();
    let constants: [Lookup<Player, Balance>; 2] = [WalletService::PAY, WalletService::MATCH];
    assert_eq!((NAME, constants.map(Lookup::name)), ("wallet", ["pay-out", "match"]));
}

#[tokio::test]
async fn each_method_answers_its_lookup_from_one_shared_state() {
    let accounts = Arc::new(Accounts::default());
    let service = WalletService::builder_from_arc(Arc::clone(&accounts)).build().unwrap();
    assert_eq!(service.call(WalletService::PAY, &PLAYER).await, Ok(Some(Balance { cents: 5 })));
    assert_eq!(service.call(WalletService::BALANCE, &PLAYER).await, Ok(Some(Balance { cents: 5 })));
    assert_eq!(service.call(WalletService::BALANCE, &STRANGER).await, Ok(None));
    assert_eq!(accounts.cents.load(Ordering::Relaxed), 5);
}

#[tokio::test]
async fn an_error_is_converted_as_a_question_mark_would_convert_it() {
    let service = WalletService::builder(Accounts::default()).build().unwrap();
    let private = service.call(WalletService::PAY, &STRANGER).await.unwrap_err().to_string();
    assert!(private.contains("the handler failed") && !private.contains("secret"), "{private}");
    let public = service.call(WalletService::MATCH, &PLAYER).await.unwrap_err().to_string();
    assert!(public.contains("frozen"), "{public}");
}

#[tokio::test]
async fn a_plain_fn_runs_off_the_runtimes_thread() {
    let service = WalletService::builder(Accounts::default()).build().unwrap();
    let thread = service.call(WalletService::THREAD, &PLAYER).await.unwrap().unwrap();
    assert_ne!(thread, this_thread());
}
