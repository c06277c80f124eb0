//! The contract's `presence` lookup: is this player online?
//!
//! ```sh
//! cargo run --example presence                      # the manifest, then sample requests
//! cargo run --example presence -- --manifest
//! cargo run --example presence -- --serve nats://127.0.0.1:4222
//! ```

use std::collections::HashMap;
use std::sync::Arc;

use triggers_core::{Answer, LookupParams, LookupResult, Service};

#[derive(LookupParams, PartialEq, Eq, Hash)]
struct PresenceParams {
    player_id: String,
    tenant_id: String,
}

#[derive(LookupResult, Clone)]
struct PresenceResult {
    is_active: bool,
    last_site: Option<String>,
}

type Players = Arc<HashMap<PresenceParams, PresenceResult>>;

/// `Ok(None)` is "no such player". An `Err` would be "could not answer".
async fn presence(players: Players, params: PresenceParams) -> Answer<PresenceResult> {
    Ok(players.get(&params).cloned())
}

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let player = |id: &str| PresenceParams { player_id: id.to_owned(), tenant_id: "eu".to_owned() };
    let players = Arc::new(HashMap::from([
        (player("ada"), PresenceResult { is_active: true, last_site: Some("lobby".to_owned()) }),
        (player("bob"), PresenceResult { is_active: false, last_site: None }),
    ]));
    let service = Service::builder("players").lookup_with("presence", players, presence).build()?;

    let samples = [
        ("presence", r#"{"params":{"player_id":"ada","tenant_id":"eu"}}"#),
        ("presence", r#"{"params":{"player_id":"nobody","tenant_id":"eu"}}"#),
        ("presence", r#"{"params":{"player_id":7,"tenant_id":"eu"}}"#),
    ];
    examples::run(&service, &samples).await
}
