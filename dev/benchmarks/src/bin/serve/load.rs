//! Requests to one lookup of the service `bench`.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use async_nats::{Client, Message, Subject};
use bytes::Bytes;
use futures_util::StreamExt;
use triggers_core::nats::subject;

pub struct Load {
    subject: Subject,
    body: Bytes,
}

#[derive(Default)]
pub struct Outcome {
    pub latencies: Vec<Duration>,
    pub errors: usize,
}

impl Outcome {
    fn record(&mut self, reply: &Message, latency: Duration) {
        self.errors += usize::from(!reply.payload.starts_with(br#"{"found":true"#));
        self.latencies.push(latency);
    }

    pub fn micros_at(&mut self, percentile: usize) -> f64 {
        let rank = self.latencies.len() * percentile / 100;
        self.latencies.select_nth_unstable(rank).1.as_secs_f64() * 1e6
    }
}

impl Load {
    pub fn new(lookup: &str, body: impl Into<Bytes>) -> Self {
        Self { subject: subject("bench", lookup).into(), body: body.into() }
    }

    pub fn for_a_player(lookup: &str) -> Self {
        Self::new(lookup, r#"{"params":{"player_id":"ada","tenant_id":"eu"}}"#)
    }

    pub fn of_work(ms: u64, bytes: usize) -> Self {
        Self::new("work", format!(r#"{{"params":{{"ms":{ms},"bytes":{bytes}}}}}"#))
    }

    async fn send(&self, client: &Client, reply_to: Subject) {
        client.publish_with_reply(self.subject.clone(), reply_to, self.body.clone()).await.unwrap();
    }

    /// A closed load: `in_flight` requests, and another whenever one is answered, until `end`.
    pub async fn closed(&self, client: &Client, in_flight: usize, end: Instant) -> Outcome {
        let inbox = client.new_inbox();
        let mut replies = client.subscribe(format!("{inbox}.*")).await.unwrap();
        let slots: Vec<Subject> =
            (0..in_flight).map(|slot| format!("{inbox}.{slot}").into()).collect();
        let mut sent_at = vec![Instant::now(); in_flight];
        for slot in &slots {
            self.send(client, slot.clone()).await;
        }
        let (mut sent, mut outcome) = (in_flight, Outcome::default());
        while outcome.latencies.len() < sent {
            let (reply, now) = (replies.next().await.unwrap(), Instant::now());
            let slot: usize = reply.subject[inbox.len() + 1..].parse().unwrap();
            outcome.record(&reply, now - sent_at[slot]);
            if now < end {
                sent_at[slot] = now;
                self.send(client, slots[slot].clone()).await;
                sent += 1;
            }
        }
        outcome
    }

    /// An open load: `rate` requests a second until `end`, whether or not they are answered. Those
    /// that are due are sent each millisecond.
    pub async fn open(&self, client: &Client, rate: f64, end: Instant) -> Outcome {
        let inbox = client.new_inbox();
        let mut replies = client.subscribe(format!("{inbox}.*")).await.unwrap();
        let mut ticks = tokio::time::interval(Duration::from_secs_f64((1.0 / rate).max(0.001)));
        let (start, mut sent) = (Instant::now(), 0_u64);
        let (mut waiting, mut outcome) = (HashMap::new(), Outcome::default());
        while Instant::now() < end || !waiting.is_empty() {
            tokio::select! {
                Some(reply) = replies.next() => {
                    let number: u64 = reply.subject[inbox.len() + 1..].parse().unwrap();
                    let sent_at: Instant = waiting.remove(&number).expect("one reply each");
                    outcome.record(&reply, sent_at.elapsed());
                }
                _ = ticks.tick() => {
                    let now = Instant::now();
                    assert!(now < end + Duration::from_secs(20), "{} got no reply", waiting.len());
                    while now < end && (sent as f64) < (now - start).as_secs_f64() * rate {
                        sent += 1;
                        waiting.insert(sent, now);
                        self.send(client, format!("{inbox}.{sent}").into()).await;
                    }
                }
            }
        }
        outcome
    }
}
