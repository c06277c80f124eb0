//! The contract's pair of a writing and a reading lookup, on an embedded database.
//!
//! A lookup has no envelope and may be driven again, so `create_prize` takes an idempotency key as
//! a param, and stores the key and the prize in one transaction.
//!
//! ```sh
//! cargo run --example spark_bonus
//! SPARK_BONUS_DB=prizes.redb cargo run --example spark_bonus -- --serve nats://127.0.0.1:4222
//! ```

use std::env;
use std::sync::Arc;

use redb::backends::InMemoryBackend;
use redb::{Database, ReadableDatabase, ReadableTable, TableDefinition};
use triggers_core::{Answer, LookupError, LookupParams, LookupResult, LookupScalar, Service};
use uuid::Uuid;

/// By idempotency key: the prize's id, its player, its kind and its amount.
const PRIZES: TableDefinition<&str, (u128, u128, u8, u32)> = TableDefinition::new("prizes");

#[derive(LookupScalar, Clone, Copy)]
#[serde(rename_all = "snake_case")]
enum PrizeKind {
    FreeSpins,
    Cash,
}

#[derive(LookupParams)]
struct CreatePrize {
    idempotency_key: String,
    #[manifest(display)]
    player_id: Uuid,
    kind: PrizeKind,
    amount: u32,
}

#[derive(LookupResult)]
struct Created {
    #[manifest(display)]
    prize_id: Uuid,
    /// True if an earlier call with this key made the prize.
    replayed: bool,
}

#[derive(LookupParams)]
struct PrizeKey {
    idempotency_key: String,
}

#[derive(LookupResult)]
struct PrizeState {
    #[manifest(display)]
    prize_id: Uuid,
    kind: PrizeKind,
    amount: u32,
}

/// A write has no absence to report: it is found, or an error.
///
/// If the caller gives up, the transaction still runs to its end, and a replay finds it.
fn create_prize(db: Arc<Database>, params: CreatePrize) -> Answer<Created> {
    let key = &*params.idempotency_key;
    let (player, kind, amount) = (params.player_id.as_u128(), params.kind as u8, params.amount);
    let transaction = db.begin_write()?;
    let mut prizes = transaction.open_table(PRIZES)?;
    if let Some(earlier) = prizes.get(key)?.map(|row| row.value()) {
        let (id, ..) = earlier;
        if earlier != (id, player, kind, amount) {
            return Err(LookupError::public("this idempotency key was used for another prize"));
        }
        return Ok(Some(Created { prize_id: Uuid::from_u128(id), replayed: true }));
    }
    let prize_id = Uuid::new_v4();
    prizes.insert(key, (prize_id.as_u128(), player, kind, amount))?;
    drop(prizes);
    transaction.commit()?;
    Ok(Some(Created { prize_id, replayed: false }))
}

fn prize_state(db: Arc<Database>, params: PrizeKey) -> Answer<PrizeState> {
    let prizes = db.begin_read()?.open_table(PRIZES)?;
    let Some(row) = prizes.get(&*params.idempotency_key)? else { return Ok(None) };
    let (id, _, kind, amount) = row.value();
    let kind = if kind == PrizeKind::Cash as u8 { PrizeKind::Cash } else { PrizeKind::FreeSpins };
    Ok(Some(PrizeState { prize_id: Uuid::from_u128(id), kind, amount }))
}

fn open() -> anyhow::Result<Database> {
    let db = match env::var_os("SPARK_BONUS_DB") {
        Some(path) => Database::create(path)?,
        None if env::args().any(|argument| argument == "--serve") => {
            Database::create("spark_bonus.redb")?
        }
        None => Database::builder().create_with_backend(InMemoryBackend::new())?,
    };
    let transaction = db.begin_write()?;
    transaction.open_table(PRIZES)?;
    transaction.commit()?;
    Ok(db)
}

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let db = Arc::new(open()?);
    let service = Service::builder("spark_bonus")
        .lookup_blocking("create_prize", Arc::clone(&db), create_prize)
        .lookup_blocking("prize_state", db, prize_state)
        .build()?;

    let create = r#"{"params": {
        "idempotency_key": "run-1", "player_id": "6f1c1d0e-5a0b-4b55-9d53-0c6c3f0a7e11",
        "kind": "free_spins", "amount": 20
    }}"#;
    let state = r#"{"params":{"idempotency_key":"run-1"}}"#;
    examples::run(
        &service,
        &[("create_prize", create), ("create_prize", create), ("prize_state", state)],
    )
    .await
}
