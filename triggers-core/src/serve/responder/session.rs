//! One connection of a service, from its subscriptions to the confirmation of its last reply. A
//! service has two for a moment when it moves to another server.

use std::cell::Cell;
use std::iter;
use std::rc::Rc;
use std::time::{Duration, Instant};

use async_nats::Subscriber;
use futures_util::{FutureExt, StreamExt};
use tokio::sync::{Notify, oneshot, watch};
use tokio::task::JoinSet;
use tokio::time::sleep;

use super::dispatch::Dispatcher;
use super::outbox::{Outbox, Outgoing};
use super::receipts::Receipts;
use super::thread::watched;
use crate::nats::{ConnectError, HANDOVER, Link, queue_group, subject, unsubscribe};

/// async-nats's queue counts commands and not bytes, so we wait for it to empty after this many.
const BYTES_BETWEEN_FLUSHES: usize = 1 << 20;

/// The most requests of one lookup that are handed to the program's runtime together.
const BATCH: usize = 64;

/// How often the server is asked to confirm the replies that were sent since it last did.
const CONFIRM_EVERY: Duration = Duration::from_millis(500);

/// A request that takes longer than this to reach us has a caller who, by default, has given up.
const QUIET: Duration = Duration::from_millis(200);

/// Room for the round trips, the quiet moment, and a handler that uses its whole second. It leaves
/// time to close within the three seconds that a shutdown may take.
pub(super) const LEAVING_BOUND: Duration = Duration::from_millis(2800);

/// How often a session that is leaving looks whether it has finished.
pub(super) const TICK: Duration = Duration::from_millis(5);

pub(super) struct Session {
    pub(super) link: Link,
    pub(super) outbox: Rc<Outbox>,
    pub(super) receipts: Receipts,
    dispatcher: Rc<Dispatcher>,
    /// Begins the subject of each of the service's lookups.
    scope: String,
    has_successor: Notify,
    /// Set to make the subscriptions leave. Each drops its receiver when it has told async-nats.
    leaving: watch::Sender<bool>,
    has_arrival: Cell<bool>,
    /// A reply has left the outbox, and waits for room in async-nats's queue.
    is_writing: Cell<bool>,
}

impl Session {
    pub(super) fn new(link: Link, outbox: Rc<Outbox>, dispatcher: Rc<Dispatcher>) -> Rc<Self> {
        Rc::new(Self {
            link,
            receipts: Receipts::new(outbox.owed()),
            outbox,
            scope: subject(&dispatcher.service, ""),
            dispatcher,
            has_successor: Notify::new(),
            leaving: watch::Sender::new(false),
            has_arrival: Cell::new(false),
            is_writing: Cell::new(false),
        })
    }

    /// Has it leave, once the other servers have had time to hear of its successor.
    pub(super) fn retire(&self) {
        self.has_successor.notify_one();
    }

    /// Serves until the connection is lost or has been left. `subscribed` is told what the server
    /// said to the subscriptions.
    pub(super) async fn run(
        self: Rc<Self>,
        subscribed: oneshot::Sender<Result<(), ConnectError>>,
        mut is_stopping: watch::Receiver<bool>,
    ) {
        let _tasks = self.subscribe().await;
        let out_of_time = async {
            tokio::select! {
                _ = is_stopping.wait_for(|is_stopping| *is_stopping) => {}
                () = async { self.has_successor.notified().await; sleep(HANDOVER).await } => {}
            }
            self.leaving.send_replace(true);
            sleep(LEAVING_BOUND).await;
        };
        let serve_and_leave = async {
            let confirmation = self.link.confirm(&self.scope).await;
            let is_quiet = confirmation.as_ref().is_ok_and(|answer| !answer.was_violation);
            let _supervisor_is_stopping = subscribed.send(confirmation.map(drop));
            self.keep_confirming(is_quiet).await?;
            self.leave().await
        };
        tokio::select! {
            biased;
            _ = serve_and_leave => {}
            () = self.link.lost() => {}
            () = out_of_time => {}
        }
        let unconfirmed = self.receipts.unconfirmed() + usize::from(self.is_writing.get());
        let why = "their connection ended before the server had confirmed them";
        self.dispatcher.ledger.give_up(unconfirmed, why);
    }

    /// Starts the tasks that read and write. They end when the result is dropped.
    async fn subscribe(self: &Rc<Self>) -> JoinSet<()> {
        let mut tasks = JoinSet::new();
        tasks.spawn_local(watched(Rc::clone(self).write()));
        for (position, lookup) in self.dispatcher.lookups.iter().enumerate() {
            let (service, name) = (&self.dispatcher.service, &lookup.identity.name);
            let (subject, group) = (subject(service, name), queue_group(service, name));
            // This fails only if the connection is lost, which `confirm` then reports.
            if let Ok(requests) = self.link.client.queue_subscribe(subject, group).await {
                let leaving = self.leaving.subscribe();
                tasks.spawn_local(watched(Rc::clone(self).read(position, requests, leaving)));
            }
        }
        tasks
    }

    /// Passes on one lookup's requests. With a task for each, a request costs the same however many
    /// lookups there are.
    async fn read(
        self: Rc<Self>,
        lookup: usize,
        mut requests: Subscriber,
        mut leaving: watch::Receiver<bool>,
    ) {
        let pass_on = async |requests: &mut Subscriber| {
            while let Some(first) = requests.next().await {
                let at_hand = iter::from_fn(|| requests.next().now_or_never()?);
                let batch = iter::once(first).chain(at_hand).take(BATCH);
                self.has_arrival.set(true);
                let limit = self.link.client.max_payload();
                self.dispatcher.accept(lookup, batch, &self.outbox, limit);
            }
        };
        tokio::select! {
            biased;
            _ = leaving.changed() => {}
            () = pass_on(&mut requests) => return,
        }
        unsubscribe(&mut requests).await;
        drop(leaving);
        pass_on(&mut requests).await;
    }

    /// Hands replies to async-nats.
    async fn write(self: Rc<Self>) {
        let (client, mut unflushed) = (&self.link.client, 0);
        loop {
            let Outgoing { to, body, _room } = self.outbox.next().await;
            unflushed += body.len();
            self.is_writing.set(true);
            match client.publish(to, body).await {
                Ok(()) => self.receipts.note_sent(),
                Err(_) => self.receipts.note_unsent(),
            }
            self.is_writing.set(false);
            if unflushed >= BYTES_BETWEEN_FLUSHES {
                unflushed = 0;
                let _connection_closed = client.flush().await;
            }
        }
    }

    /// Has replies confirmed as they go out, until it is time to leave. If a round trip is not
    /// quiet, each would be a line in the server's log, so one is made only to count denials.
    async fn keep_confirming(&self, is_quiet: bool) -> Option<()> {
        while !*self.leaving.borrow() {
            let mut leaving = self.leaving.subscribe();
            tokio::select! {
                _ = leaving.changed() => break,
                () = sleep(CONFIRM_EVERY) => {}
            }
            let has_denials = self.receipts.has_new_denials(&self.link.health());
            if has_denials || (is_quiet && self.receipts.unconfirmed() > 0) {
                self.confirm_replies().await?;
            }
            self.receipts.forget_old_denials(Instant::now());
        }
        Some(())
    }

    /// Leaves the queue groups without losing a request. `None` means that the connection was lost.
    async fn leave(&self) -> Option<()> {
        // After this round trip the near server sends no more. Those behind a route or a gateway
        // hear of it later, so we keep reading until it has been quiet for a moment.
        self.leaving.closed().await;
        self.confirm_replies().await?;
        let mut quiet_since = Instant::now();
        loop {
            sleep(TICK).await;
            if self.has_arrival.take() {
                quiet_since = Instant::now();
            } else if quiet_since.elapsed() >= QUIET && !self.owes_a_reply() {
                self.confirm_replies().await?;
                // A request that came during the round trip has a reply that it does not cover.
                if !self.has_arrival.get() {
                    return Some(());
                }
            }
        }
    }

    fn owes_a_reply(&self) -> bool {
        self.outbox.owed() > 0 || self.is_writing.get()
    }

    async fn confirm_replies(&self) -> Option<()> {
        let replies = self.receipts.sent();
        let confirmation = self.link.round_trip(&self.scope).await?;
        self.receipts.settle(replies, confirmation.denials, &self.dispatcher.ledger);
        Some(())
    }
}
