//! One request's task on the program's runtime. All of the program's code that the request needs
//! runs here: its layers and handler, its span and its metrics.

use std::future::poll_fn;
use std::pin::Pin;
use std::sync::Arc;
use std::task::Poll;
use std::thread;
use std::time::Instant;

use tokio::sync::{Mutex, mpsc};
use tokio::task::yield_now;
use tracing::Span;

use super::admission::{Admission, Room};
use super::deadlines::Ticket;
use crate::nats::Log;
use crate::nats::contain::contain;
use crate::service::endpoint::Endpoint;
use crate::service::failure::Failure;
use crate::service::identity::Identity;
use crate::service::meters::{Meters, Outcome};
use crate::service::reply::{Reply, Settled};
use crate::service::request::{HANDLER_BOUND, Received, Request};

const LARGE_REQUEST: usize = 16 * 1024;

/// What the tasks of one lookup share.
pub(super) struct Served {
    pub(super) identity: Arc<Identity>,
    pub(super) endpoint: Endpoint,
    pub(super) meters: Arc<Meters>,
    pub(super) admission: Arc<Admission>,
    pub(super) large_requests: Mutex<()>,
    pub(super) log: Log,
    pub(super) finished: mpsc::UnboundedSender<Finished>,
}

/// What a task sends back to the connection's thread.
pub(super) struct Finished {
    pub(super) ticket: Ticket,
    pub(super) body: Vec<u8>,
    pub(super) room: Room,
}

/// It gives its request a reply however it ends, even if it is dropped before its first poll.
pub(super) struct Task {
    pub(super) lookup: Arc<Served>,
    pub(super) received: Arc<Received>,
    pub(super) ticket: Ticket,
    /// The most bytes that the server takes.
    pub(super) limit: usize,
    /// The task holds it until it has replied, so requests that a stuck runtime never gets to still
    /// count against the bounds after their deadlines.
    pub(super) room: Option<Room>,
}

impl Task {
    pub(super) async fn run(mut self) {
        self.lookup.meters.show_in_flight(self.received.arrived);
        if self.received.body.len() > LARGE_REQUEST {
            Box::pin(self.give_way()).await;
        }
        let request = Request::new(Arc::clone(&self.received));
        let span = request.span().clone();
        let mut answering = self.lookup.endpoint.call(request);

        let progress = &self.received.progress;
        let reply = poll_fn(|context| {
            if !progress.is_late()
                && let Poll::Ready(reply) = Pin::new(&mut answering).poll(context)
            {
                return Poll::Ready(reply);
            }
            progress.poll_late(context).map(|()| Reply::failed(progress.expire()))
        });
        let reply = reply.await;

        // Nothing can cancel a blocking call. Until it returns, it keeps its room, and `answering`
        // keeps the permits of its layers.
        let room_of_call = self.room.as_mut().filter(|_| progress.is_blocking()).map(Room::take);
        self.finish(reply, Some(&span));
        if room_of_call.is_some() {
            drop(span);
            self.received.progress.unblocked().await;
        }
    }

    /// Reading a request takes time that grows with it, and a caller chooses its size. So a
    /// lookup's large requests start one after another, each behind whatever else is ready to run.
    /// A flood of them then waits here, and not in the runtime's queue ahead of other lookups.
    async fn give_way(&self) {
        let turn = self.lookup.large_requests.lock().await;
        yield_now().await;
        drop(turn);
        // This lets another worker take the next one, while this one runs.
        yield_now().await;
    }

    fn finish(&mut self, mut reply: Reply, span: Option<&Span>) {
        let Some(mut room) = self.room.take() else { return };
        let (received, now) = (&self.received, Instant::now());
        if received.progress.is_late() {
            // The connection's thread sends this error, however late the task is.
            let failure = received.progress.expire();
            return self.report(now, failure.outcome(), Some(failure), span);
        }
        if !room.add_reply(reply.bytes()) {
            reply = Reply::failed(Failure::NoRoomForReply);
        }
        let Settled { body, outcome, failure } = reply.settle(received, now, self.limit);
        self.report(now, outcome, failure, span);
        let finished = Finished { ticket: self.ticket, body, room };
        let _responder_has_ended = self.lookup.finished.send(finished);
    }

    fn report(
        &self,
        now: Instant,
        outcome: Outcome,
        failure: Option<Failure>,
        span: Option<&Span>,
    ) {
        let Served { meters, identity, log, .. } = &*self.lookup;
        meters.end(now, Some((outcome, HANDLER_BOUND.min(now - self.received.arrived))));
        contain(|| span.map(|span| span.record("outcome", outcome.label())));
        if let Some(line) = failure.and_then(|failure| identity.line(failure, span)) {
            log.write(line);
        }
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        if self.room.is_some() {
            let panicked = || Failure::Panicked("in a destructor or a subscriber".to_owned());
            let failure = if thread::panicking() { panicked() } else { Failure::RuntimeGone };
            self.finish(Reply::failed(failure), None);
        }
    }
}
