//! The task that sends a client's requests and reads its replies, on one connection after another.

use std::fmt::Write;
use std::future::pending;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use async_nats::{PublishErrorKind, StatusCode, Subscriber};
use futures_util::StreamExt;
use tokio::sync::Notify;
use tokio::sync::broadcast::{self, error::RecvError};
use tokio::task::{JoinSet, coop, yield_now};
use tokio::time::{sleep, timeout};

use super::calls::{Calls, Outage, Outgoing};
use super::message::{Delivery, Message, Unanswered};
use crate::declare::call_error::{CallError, CallErrorKind};
use crate::nats::contain::lock;
use crate::nats::{ConnectError, Connector, HANDOVER, Link};

pub(super) struct Line {
    connector: Connector,
    /// Where new requests go.
    link: Mutex<Arc<Link>>,
    /// A reply's subject is this and its call's number. It is the same on every connection, so a
    /// call can be answered on a later one.
    prefix: String,
    calls: Arc<Mutex<Calls>>,
    work: Arc<Notify>,
    timeout: Duration,
    /// What calls are told once this is dropped.
    end: Outage,
}

/// What comes in on one connection.
struct Incoming {
    replies: Subscriber,
    denials: broadcast::Receiver<String>,
    prefix_length: usize,
}

impl Line {
    /// Connects, and gives the future that must then run for as long as there are calls.
    pub(super) async fn open(
        connector: Connector,
        calls: Arc<Mutex<Calls>>,
        work: Arc<Notify>,
        timeout: Duration,
    ) -> Result<impl Future<Output = ()>, ConnectError> {
        let link = connector.open().await?;
        let prefix = format!("{}.", link.client.new_inbox());
        let incoming = Incoming::subscribe(&link, &prefix).await?;
        let (link, end) = (Mutex::new(Arc::new(link)), Outage::RuntimeGone);
        Ok(Self { connector, link, prefix, calls, work, timeout, end }.run(incoming))
    }

    async fn run(mut self, incoming: Incoming) {
        // In this order, every reply that has been read is delivered before a call is timed out.
        tokio::select! {
            biased;
            () = self.receive(incoming) => {}
            () = self.send() => {}
        }
        self.end = Outage::GaveUp;
    }

    /// Delivers replies, and moves to another connection whenever this one will no longer do.
    async fn receive(&self, mut incoming: Incoming) {
        let mut retiring = JoinSet::new();
        loop {
            let old = self.link();
            let listen = async {
                let outage = tokio::select! {
                    biased;
                    () = incoming.deliver(&self.calls) => Outage::Disconnected,
                    _ = old.wait_for(|health| health.refusal.is_some()) => Outage::InboxDenied,
                };
                lock(&self.calls).begin_outage(outage);
                pending().await
            };
            let next = tokio::select! {
                biased;
                never = listen => never,
                next = self.successor(&old) => next,
            };
            let Some((link, next_incoming)) = next else { return };
            *lock(&self.link) = Arc::new(link);
            lock(&self.calls).end_outage();

            // The old connection stays open until its last call has had its time.
            let mut incoming = std::mem::replace(&mut incoming, next_incoming);
            let (calls, last_call) = (Arc::clone(&self.calls), self.timeout);
            while retiring.try_join_next().is_some() {}
            retiring.spawn(async move {
                let _still_open = timeout(last_call, incoming.deliver(&calls)).await;
                drop(old);
            });
        }
    }

    async fn successor(&self, old: &Link) -> Option<(Link, Incoming)> {
        loop {
            let link = self.connector.successor(old).await?;
            if let Ok(incoming) = Incoming::subscribe(&link, &self.prefix).await {
                return Some((link, incoming));
            }
            sleep(HANDOVER).await;
        }
    }

    /// Sends requests a batch at a time, and times calls out. While one batch has not reached the
    /// socket, the next stays with us, where a call that ends takes its request away.
    async fn send(&self) {
        let mut batch = Vec::new();
        loop {
            self.work.notified().await;
            let (link, woken) = (self.link(), Instant::now());
            let (first, first_deadline) = {
                let mut calls = lock(&self.calls);
                (calls.take_unsent(&mut batch), calls.first_deadline())
            };
            for request in batch.drain(..) {
                // async-nats's queue is short, so this yields often enough.
                coop::unconstrained(self.publish(&link, request)).await;
            }

            let has_overdue_calls = first_deadline.is_some_and(|deadline| deadline <= woken);
            if has_overdue_calls {
                // The runtime then learns of what has reached the socket, and async-nats reads
                // that before it answers the flush.
                yield_now().await;
            }
            let is_written = link.client.flush().await.is_ok();
            let mut calls = lock(&self.calls);
            if is_written {
                calls.mark_written(first, Instant::now());
            }
            calls.time_out(woken);
        }
    }

    async fn publish(&self, link: &Link, request: Outgoing) {
        let Outgoing { number, subject, message: Message { body, headers }, deadline } = request;
        if Instant::now() >= deadline {
            return;
        }
        let mut reply_to = String::with_capacity(self.prefix.len() + 20);
        write!(reply_to, "{}{number}", self.prefix).expect("a string takes any text");

        let (client, bytes) = (&link.client, body.len());
        let and_headers = if headers.is_some() { " plus its headers" } else { "" };
        let published = match headers {
            None => client.publish_with_reply(subject, reply_to, body.into()).await,
            Some(headers) => {
                client.publish_with_reply_and_headers(subject, reply_to, headers, body.into()).await
            }
        };
        let reason = match published.map_err(|error| error.kind()) {
            Ok(()) => return,
            Err(PublishErrorKind::MaxPayloadExceeded) => {
                let limit = client.max_payload();
                let reason = format!(
                    "the request is {bytes} bytes{and_headers}, and the server takes {limit}"
                );
                Unanswered::on_our_side(CallError::new(CallErrorKind::InvalidParams, reason))
            }
            Err(_) => Outage::Disconnected.into(),
        };
        end(&self.calls, number, Err(reason));
    }

    fn link(&self) -> Arc<Link> {
        Arc::clone(&lock(&self.link))
    }
}

/// A runtime drops its tasks when it shuts down, and that is the only sign that it gives.
impl Drop for Line {
    fn drop(&mut self) {
        lock(&self.calls).begin_outage(self.end);
    }
}

impl Incoming {
    async fn subscribe(link: &Link, prefix: &str) -> Result<Self, ConnectError> {
        let replies = link.client.subscribe(format!("{prefix}*")).await;
        let replies = replies.map_err(|error| ConnectError::of_inbox(prefix, &error))?;
        link.confirm_inbox().await?;
        Ok(Self { replies, denials: link.denials(), prefix_length: prefix.len() })
    }

    /// Returns when the connection is lost.
    async fn deliver(&mut self, calls: &Mutex<Calls>) {
        let Self { replies, denials, prefix_length } = self;
        let deliver_replies = async {
            while let Some(reply) = replies.next().await {
                let number = reply.subject.get(*prefix_length..).map(str::parse);
                let Some(Ok(number)) = number else { continue };
                let delivery = match reply.status {
                    Some(StatusCode::NO_RESPONDERS) => {
                        Err(Unanswered::by_service(CallErrorKind::NoResponder))
                    }
                    _ => Ok(reply.payload),
                };
                end(calls, number, delivery);
            }
        };
        let deliver_denials = async {
            loop {
                match denials.recv().await {
                    Ok(text) => lock(calls).deny(text.split('"').nth(1).unwrap_or_default(), &text),
                    Err(RecvError::Lagged(_)) => {}
                    Err(RecvError::Closed) => return pending().await,
                }
            }
        };
        tokio::select! {
            biased;
            () = deliver_replies => {}
            () = deliver_denials => {}
        }
    }
}

fn end(calls: &Mutex<Calls>, number: u64, delivery: Delivery) {
    let Some(caller) = lock(calls).remove(number) else { return };
    let _caller_gave_up = caller.send(delivery);
}
