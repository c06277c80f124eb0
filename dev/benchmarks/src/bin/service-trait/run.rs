//! One lookup in process, where no network hides a difference: by the trait, and by hand.

use std::sync::Arc;
use std::time::Instant;

use benchmarks::{side_by_side, table};
use tokio::runtime::{Builder, Runtime};
use triggers_core::client::Limits;
use triggers_core::{Answer, Client, Lookup, LookupParams, LookupResult, Service, lookups};

#[derive(LookupParams)]
#[manifest(callable)]
struct Player {
    id: i64,
}

#[derive(LookupResult)]
#[manifest(callable)]
struct Balance {
    cents: i64,
}

struct Accounts(i64);

#[lookups(service = "wallet", callable)]
trait Wallet {
    async fn balance(&self, player: Player) -> Answer<Balance>;
}

impl Wallet for Accounts {
    async fn balance(&self, player: Player) -> Answer<Balance> {
        Ok(Some(Balance { cents: self.0 + player.id }))
    }
}

const BALANCE: Lookup<Player, Balance> = Lookup::new("balance");

async fn balance(accounts: Arc<Accounts>, player: Player) -> Answer<Balance> {
    Ok(Some(Balance { cents: accounts.0 + player.id }))
}

/// Nanoseconds for each call, over a burst that is too short to be interrupted often.
fn time(runtime: &Runtime, call: impl AsyncFn()) -> f64 {
    const CALLS: u32 = 500;
    runtime.block_on(async {
        let start = Instant::now();
        for _ in 0..CALLS {
            call().await;
        }
        start.elapsed().as_nanos() as f64 / f64::from(CALLS)
    })
}

pub fn measure() {
    let runtime = Builder::new_current_thread().enable_time().build().unwrap();
    let by_trait = WalletService::builder(Accounts(1)).build().unwrap();
    let by_hand = Service::builder("wallet").lookup_with(BALANCE, Arc::new(Accounts(1)), balance);
    let by_hand = by_hand.build().unwrap();

    table("One lookup in process", &["", "by the trait", "by hand", "ratio"]);
    let row = |name: &str, (a, b): (f64, f64)| {
        println!("| {name} | {a:.0} ns | {b:.0} ns | {:.2}x the time |", a / b);
    };
    let answer = |service: &Service| {
        time(&runtime, async || {
            let reply = service.answer("balance", br#"{"params":{"id":1}}"#).await;
            assert!(reply.starts_with(br#"{"found":true"#));
        })
    };
    row("answered", side_by_side(501, || answer(&by_trait), || answer(&by_hand)));

    let typed = WalletClient::new(Client::in_process([by_trait], Limits::default()));
    let plain = Client::in_process([by_hand], Limits::default());
    let player = Player { id: 1 };
    let call_typed = async || assert!(typed.balance(&player).await.unwrap().is_some());
    let call_plain =
        async || assert!(plain.call("wallet", BALANCE, &player).await.unwrap().is_some());
    let times = side_by_side(501, || time(&runtime, call_typed), || time(&runtime, call_plain));
    row("called and answered", times);
}
