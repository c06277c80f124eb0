//! The hand-written Rust responders that the SDK is measured against.

use std::collections::HashMap;
use std::sync::LazyLock;
use std::time::Duration;

use async_nats::{Client, Message};
use benchmarks::{Reply, Request};
use futures_util::StreamExt;
use serde::{Deserialize, Serialize};
use tokio::runtime::Builder;
use tokio::time::{sleep, timeout};

/// Answers every lookup's subject until killed.
pub fn run(name: &str, url: &str) {
    // A bare echo is at its fastest on one thread.
    let mut runtime =
        if name == "echo" { Builder::new_current_thread() } else { Builder::new_multi_thread() };
    let runtime = runtime.enable_all().build().unwrap();
    let (is_echo, url) = (name == "echo", url.to_owned());
    let serve = runtime.spawn(async move {
        let client = async_nats::connect(url).await.unwrap();
        let mut requests = client
            .queue_subscribe("triggers.v2.service.*.lookup.*", "baseline".to_owned())
            .await
            .unwrap();
        let _no_responder = client.request("round.trip", "".into()).await;
        println!("serving");
        // Shared by reference, since cloning a client for each task would slow the baseline.
        let client: &Client = Box::leak(Box::new(client));
        while let Some(request) = requests.next().await {
            if is_echo {
                client.publish(request.reply.unwrap(), request.payload).await.unwrap();
            } else {
                tokio::spawn(respond(client, request));
            }
        }
    });
    runtime.block_on(serve).unwrap();
}

#[derive(Deserialize, PartialEq, Eq, Hash)]
struct Player {
    player_id: String,
    tenant_id: String,
}

#[derive(Serialize, Clone)]
struct Presence {
    is_active: bool,
    last_site: String,
}

#[derive(Deserialize, Serialize)]
struct Pause {
    ms: u64,
}

static PLAYERS: LazyLock<HashMap<Player, Presence>> = LazyLock::new(|| {
    let ada = Player { player_id: "ada".to_owned(), tenant_id: "eu".to_owned() };
    HashMap::from([(ada, Presence { is_active: true, last_site: "lobby".to_owned() })])
});

async fn respond(client: &Client, request: Message) {
    let answer = async {
        if request.subject.ends_with("presence") {
            let Request::<Player> { params } = serde_json::from_slice(&request.payload)?;
            serde_json::to_vec(&Reply { found: true, fields: PLAYERS[&params].clone() })
        } else {
            let Request::<Pause> { params } = serde_json::from_slice(&request.payload)?;
            sleep(Duration::from_millis(params.ms)).await;
            serde_json::to_vec(&Reply { found: true, fields: params })
        }
    };
    let reply = timeout(Duration::from_secs(1), answer).await.unwrap().unwrap();
    client.publish(request.reply.unwrap(), reply.into()).await.unwrap();
}
