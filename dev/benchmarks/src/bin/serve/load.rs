//! A closed-loop load: a fixed number of requests in flight, each sent when one is answered.

use std::time::{Duration, Instant};

use async_nats::{Client, Subject};
use bytes::Bytes;
use futures_util::StreamExt;

pub struct Load {
    pub subject: Subject,
    pub body: &'static str,
    pub in_flight: usize,
}

#[derive(Default)]
pub struct Outcome {
    pub latencies: Vec<Duration>,
    pub errors: usize,
}

impl Load {
    /// Keeps sending while `more` says so, given the number sent.
    pub async fn run(
        &self,
        client: &Client,
        mut more: impl FnMut(usize, Instant) -> bool,
    ) -> Outcome {
        let inbox = client.new_inbox();
        let mut replies = client.subscribe(format!("{inbox}.*")).await.unwrap();
        let slots: Vec<Subject> =
            (0..self.in_flight).map(|slot| format!("{inbox}.{slot}").into()).collect();
        let send = |slot: usize| {
            client.publish_with_reply(
                self.subject.clone(),
                slots[slot].clone(),
                Bytes::from_static(self.body.as_bytes()),
            )
        };

        let mut sent_at = vec![Instant::now(); self.in_flight];
        for slot in 0..self.in_flight {
            send(slot).await.unwrap();
        }
        let (mut sent, mut outcome) = (self.in_flight, Outcome::default());
        while outcome.latencies.len() < sent {
            let (reply, now) = (replies.next().await.unwrap(), Instant::now());
            let slot: usize = reply.subject[inbox.len() + 1..].parse().unwrap();
            outcome.errors += usize::from(
                !reply.payload.starts_with(br#"{"found":true"#) && reply.payload != self.body,
            );
            outcome.latencies.push(now - sent_at[slot]);
            if more(sent, now) {
                sent_at[slot] = now;
                send(slot).await.unwrap();
                sent += 1;
            }
        }
        outcome
    }
}
