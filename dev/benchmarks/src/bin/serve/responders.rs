//! The Rust responders: ours, and the loop that a team would write by hand. dev/go/responder has
//! the same handlers in Go.

use std::collections::HashMap;
use std::sync::LazyLock;
use std::time::Duration;

use async_nats::{Client, Message};
use benchmarks::{Reply, Request, install_recorder};
use futures_util::StreamExt;
use serde::{Deserialize, Serialize};
use tokio::sync::{mpsc, oneshot};
use tokio::time::{sleep, timeout};
use triggers_core::{Answer, LookupParams, LookupResult, Service};

pub const BLOCKS_FOR: Duration = Duration::from_millis(20);

#[derive(Deserialize, LookupParams, PartialEq, Eq, Hash)]
struct Player {
    player_id: String,
    tenant_id: String,
}

#[derive(Serialize, LookupResult, Clone)]
struct Presence {
    is_active: bool,
    last_site: String,
}

#[derive(LookupParams)]
struct Work {
    ms: u64,
    bytes: usize,
}

static PLAYERS: LazyLock<HashMap<Player, Presence>> = LazyLock::new(|| {
    let ada = Player { player_id: "ada".to_owned(), tenant_id: "eu".to_owned() };
    HashMap::from([(ada, Presence { is_active: true, last_site: "lobby".to_owned() })])
});

/// Another task that answers queries, as a database's connection does.
type Database = mpsc::Sender<(Player, oneshot::Sender<Option<Presence>>)>;

fn start_database() -> Database {
    let (database, mut queries): (Database, _) = mpsc::channel(1024);
    tokio::spawn(async move {
        while let Some((player, answer)) = queries.recv().await {
            let _cancelled = answer.send(PLAYERS.get(&player).cloned());
        }
    });
    database
}

async fn ready(player: Player) -> Answer<Presence> {
    Ok(PLAYERS.get(&player).cloned())
}

async fn wait(database: Database, player: Player) -> Answer<Presence> {
    let (answer, answered) = oneshot::channel();
    database.send((player, answer)).await.map_err(|_| "the database has stopped")?;
    Ok(answered.await?)
}

fn block((): (), player: Player) -> Answer<Presence> {
    std::thread::sleep(BLOCKS_FOR);
    Ok(PLAYERS.get(&player).cloned())
}

/// Waits, and then answers with as many bytes as it is asked for.
async fn work(Work { ms, bytes }: Work) -> Answer<Presence> {
    sleep(Duration::from_millis(ms)).await;
    Ok(Some(Presence { is_active: true, last_site: "x".repeat(bytes) }))
}

/// Serves until it is killed.
#[tokio::main]
pub async fn run(responder: &str, url: &str) {
    if responder == "by hand" {
        return tokio::spawn(by_hand(url.to_owned())).await.unwrap();
    }
    install_recorder();
    if responder == "triggers, logging" {
        tracing_subscriber::fmt().with_writer(std::io::sink).init();
    }
    let mut service = Service::builder("bench")
        .lookup("ready", ready)
        .lookup_with("wait", start_database(), wait)
        .lookup_blocking("block", (), block)
        .lookup("work", work);
    if responder == "triggers, 1,000 lookups" {
        service = (4..1000).fold(service, |service, n| service.lookup(format!("idle_{n}"), ready));
    }
    let running = service.build().unwrap().serve(url).await.unwrap();
    println!("serving");
    running.closed().await.unwrap();
}

/// A task for each request, with serde_json, and with no bounds and no metrics.
async fn by_hand(url: String) {
    let (client, database) = (async_nats::connect(url).await.unwrap(), start_database());
    let subject = "triggers.v2.service.bench.lookup.*";
    let mut requests = client.queue_subscribe(subject, "by-hand".to_owned()).await.unwrap();
    let _no_responder = client.request("round.trip", "".into()).await;
    println!("serving");
    // Shared by reference, since cloning a client for each task would slow this responder.
    let client: &Client = Box::leak(Box::new(client));
    while let Some(request) = requests.next().await {
        tokio::spawn(respond(client, database.clone(), request));
    }
}

async fn respond(client: &Client, database: Database, request: Message) {
    let Request::<Player> { params } = serde_json::from_slice(&request.payload).unwrap();
    let answer = async {
        match request.subject.rsplit('.').next() {
            Some("ready") => ready(params).await,
            Some("wait") => wait(database, params).await,
            _ => tokio::task::spawn_blocking(|| block((), params)).await?,
        }
    };
    let fields = timeout(Duration::from_secs(1), answer).await.unwrap().unwrap();
    let reply = serde_json::to_vec(&Reply { found: true, fields }).unwrap();
    client.publish(request.reply.unwrap(), reply.into()).await.unwrap();
}
