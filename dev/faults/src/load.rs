//! Sends requests, and enters each in the ledger with what came of it.

use std::time::{Duration, Instant};

use anyhow::Result;
use async_nats::{Message, StatusCode};
use futures_util::StreamExt;
use tokio::sync::watch;
use tokio::task::JoinSet;
use tokio::time::sleep;
use triggers_core::nats::subject;
use triggers_core::{CallError, CallErrorKind, CallableParams, CallableResult, Client};

use crate::ledger::{Reply, Sender, SharedLedger};
use crate::program::{Done, Job, SERVICE, SHARED};

/// The pause between two requests of one sender. Handlers wait for longer than this, so some are
/// always under way although the load is light.
const PACE: Duration = Duration::from_millis(30);

/// A plain connection, on a node that the round spares.
pub struct Witness {
    client: async_nats::Client,
    inbox: String,
    ledger: SharedLedger,
    _reader: JoinSet<()>,
}

impl Witness {
    pub async fn new(client: async_nats::Client, ledger: &SharedLedger) -> Result<Self> {
        let inbox = client.new_inbox();
        let mut replies = client.subscribe(format!("{inbox}.*")).await?;
        let (mut reader, readers_ledger) = (JoinSet::new(), ledger.clone());
        reader.spawn(async move {
            while let Some(reply) = replies.next().await {
                let (id, reply) = read(&reply);
                readers_ledger.lock().requests[id].replies.push(reply);
            }
        });
        Ok(Self { client, inbox, ledger: ledger.clone(), _reader: reader })
    }

    /// Sends a request whose handler hangs or fails. It gives `job` its id, and adds `padding`
    /// spaces after the JSON.
    pub async fn send_hopeless(&self, lookup: &str, job: Job, padding: usize) -> Result<()> {
        let id = self.ledger.lock().enter(Sender::Witness, true);
        self.send(lookup, &Job { id, ..job }, padding).await
    }

    /// Sends requests until it is dropped.
    pub async fn keep_sending(&self) -> Result<()> {
        loop {
            let id = self.ledger.lock().enter(Sender::Witness, false);
            self.send(SHARED, &job(id), 0).await?;
            sleep(PACE).await;
        }
    }

    /// Whether `lookup` answers now.
    pub async fn is_answered_by(&self, lookup: &str) -> bool {
        let request = async_nats::Request::new().timeout(Some(Duration::from_secs(1)));
        // It has no params, so it is refused without a run, and needs no place in the ledger.
        self.client.send_request(subject(SERVICE, lookup), request).await.is_ok()
    }

    async fn send(&self, lookup: &str, job: &Job, padding: usize) -> Result<()> {
        let (subject, reply_to) = (subject(SERVICE, lookup), format!("{}.{}", self.inbox, job.id));
        let body = [job.to_request()?, b" ".repeat(padding)].concat();
        Ok(self.client.publish_with_reply(subject, reply_to, body.into()).await?)
    }
}

/// Makes calls while `is_wanted`, and then waits for them to end.
pub async fn keep_calling(client: Client, ledger: SharedLedger, is_wanted: watch::Receiver<bool>) {
    let mut calls = JoinSet::new();
    while *is_wanted.borrow() {
        calls.spawn(call(client.clone(), ledger.clone()));
        sleep(PACE).await;
    }
    calls.join_all().await;
}

/// Makes one call, and says whether it was answered.
pub async fn call(client: Client, ledger: SharedLedger) -> bool {
    let (id, start) = (ledger.lock().enter(Sender::Caller(Duration::ZERO), false), Instant::now());
    let reply = classify(id, client.call(SERVICE, SHARED, &job(id)).await);
    let request = &mut ledger.lock().requests[id];
    request.sender = Sender::Caller(start.elapsed());
    request.replies.push(reply.clone());
    reply == Reply::Answer
}

fn job(id: usize) -> Job {
    Job { id, millis: id as u64 % 7 * 15, should_fail: false }
}

fn read(reply: &Message) -> (usize, Reply) {
    let id = reply.subject.rsplit('.').next().and_then(|id| id.parse().ok());
    let id = id.expect("a reply's subject ends with its request's id");
    if reply.status == Some(StatusCode::NO_RESPONDERS) {
        return (id, classify(id, Err(CallErrorKind::NoResponder.into())));
    }
    (id, classify(id, Done::from_reply(&reply.payload)))
}

fn classify(id: usize, result: Result<Option<Done>, CallError>) -> Reply {
    match result {
        Ok(Some(done)) if done.id == id => Reply::Answer,
        Ok(_) => Reply::Wrong,
        Err(error) => {
            let code = error.code().unwrap_or_default().to_owned();
            Reply::Error { code, text: error.message().to_owned() }
        }
    }
}
