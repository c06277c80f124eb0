//! One connection of a service: its subscriptions, and its replies on their way out. A service has
//! two for a moment when it moves to another server.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::time::{Duration, Instant};

use async_nats::Subject;
use bytes::Bytes;
use tokio::sync::{Notify, watch};
use tokio::time::{sleep, timeout_at};

use super::admission::Room;
use super::shutdown::{RoundTrip, Shutdown, Step, Traffic};
use crate::nats::Link;

/// The client's queue counts commands and not bytes, so we wait for it to empty after this many.
const BYTES_BETWEEN_FLUSHES: usize = 1 << 20;

/// A reply that left this recently, or up to twice as long ago, may still have been on its way.
const RECENT: Duration = Duration::from_millis(500);

pub(super) struct Session {
    pub(super) link: Link,
    /// Begins the subject of each of the service's lookups.
    pub(super) prefix: String,
    /// Set to make the subscriptions leave. Each drops its receiver when it has told the client.
    pub(super) leaving: watch::Sender<bool>,
    last_arrival: Cell<Instant>,
    unanswered: Cell<usize>,
    /// Replies handed to the client in this `RECENT` period, and in the one before.
    recent_replies: Cell<[usize; 2]>,
    outbox: RefCell<VecDeque<Outgoing>>,
    has_outgoing: Notify,
}

pub(super) struct Outgoing {
    pub(super) to: Subject,
    pub(super) body: Bytes,
    pub(super) _room: Room,
}

impl Session {
    pub(super) fn new(link: Link, prefix: String) -> Self {
        Self {
            link,
            prefix,
            leaving: watch::Sender::new(false),
            last_arrival: Cell::new(Instant::now()),
            unanswered: Cell::new(0),
            recent_replies: Cell::new([0; 2]),
            outbox: RefCell::default(),
            has_outgoing: Notify::new(),
        }
    }

    /// Notes a request that will be given to [`send`](Self::send).
    pub(super) fn expect_reply(&self, arrived: Instant) {
        self.last_arrival.set(arrived);
        self.unanswered.update(|count| count + 1);
    }

    pub(super) fn send(&self, reply: Outgoing) {
        let mut outbox = self.outbox.borrow_mut();
        if outbox.is_empty() {
            self.has_outgoing.notify_one();
        }
        outbox.push_back(reply);
    }

    /// Hands replies to the client, for as long as it is polled.
    pub(super) async fn write(&self) {
        let (client, mut unflushed) = (&self.link.client, 0);
        loop {
            let next = self.outbox.borrow_mut().pop_front();
            let Some(Outgoing { to, body, _room }) = next else {
                self.has_outgoing.notified().await;
                continue;
            };
            unflushed += body.len();
            if let Err(error) = client.publish(to, body).await {
                tracing::debug!("a reply could not be sent: {error}");
            }
            self.unanswered.update(|count| count - 1);
            self.recent_replies.update(|[current, before]| [current + 1, before]);
            if unflushed >= BYTES_BETWEEN_FLUSHES {
                unflushed = 0;
                let _connection_closed = client.flush().await;
            }
        }
    }

    /// Forgets replies that have had time to reach the server, for as long as it is polled.
    pub(super) async fn age_replies(&self) {
        loop {
            sleep(RECENT).await;
            // Once we are leaving, only a round trip shows that the server has a reply.
            if !self.link.health().is_disconnected && !*self.leaving.borrow() {
                self.recent_replies.update(|[current, _]| [0, current]);
            }
        }
    }

    /// Leaves the queue groups, and waits until all that came on this connection is answered. The
    /// error counts the requests for which that is not known.
    pub(super) async fn leave(&self) -> Result<(), usize> {
        self.leaving.send_replace(true);
        let mut shutdown = Shutdown::begin(Instant::now());
        let disconnections = self.link.health().disconnections;
        loop {
            let traffic = Traffic {
                last_arrival: self.last_arrival.get(),
                unanswered: self.unanswered.get(),
                recent_replies: self.recent_replies.get().iter().sum(),
            };
            match shutdown.next(Instant::now(), traffic) {
                Step::Wait => sleep(Duration::from_millis(5)).await,
                Step::RoundTrip { until } => {
                    let result = timeout_at(until.into(), self.round_trip(disconnections)).await;
                    shutdown.round_trip_ended(Instant::now(), result.unwrap_or(RoundTrip::Silent));
                }
                Step::Done => return Ok(()),
                Step::GiveUp { unanswered } => return Err(unanswered),
            }
        }
    }

    /// A connection that has dropped since there were `disconnections` may have lost replies, even
    /// if it is back.
    async fn round_trip(&self, disconnections: u64) -> RoundTrip {
        let confirmed = async {
            self.leaving.closed().await;
            self.link.round_trip(&self.prefix).await
        };
        let lost =
            self.link.wait_for(|now| now.is_disconnected || now.disconnections > disconnections);
        tokio::select! {
            biased;
            _ = lost => RoundTrip::Lost,
            confirmed = confirmed => confirmed.map_or(RoundTrip::Lost, |()| RoundTrip::Confirmed),
        }
    }
}
