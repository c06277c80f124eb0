//! Admits requests, hands them out, collects their replies, and steps through a shutdown. One thread
//! at a time owns this, and the others reach it through [`Event`]s, so its accounts need no lock.

use std::future::poll_fn;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};
use std::time::{Duration, Instant};

use async_nats::{Message, Subscriber};
use bytes::Bytes;
use futures_util::StreamExt;
use tokio::runtime::Handle;
use tokio::sync::mpsc;
use tokio::task::unconstrained;
use tokio::time::timeout_at;

use super::job::{Job, Report, Ticket};
use super::outbox::{Outbox, Return};
use super::route::{Request, Route};
use super::{Bounds, ServeError, Setup, subscribe};
use crate::nats::Link;
use crate::service::log::Failure;
use crate::service::lookup::Progress;
use crate::wire::lanes::Lanes;

/// A request may wait one second and run for another; the third is for the server.
const SHUTDOWN_BOUND: Duration = Duration::from_secs(3);

pub(super) struct State {
    link: Link,
    routes: Vec<Route>,
    /// The route that is next to be served, so that each gets its share.
    cursor: usize,
    outbox: Outbox,
    bounds: Bounds,
    /// Requests that are waiting or running, and their bytes.
    accepted: (usize, usize),
    handlers: Handle,
    events: mpsc::UnboundedReceiver<Event>,
    to_self: mpsc::UnboundedSender<Event>,
    phase: Phase,
    /// Replies since the shutdown began, which the server has yet to confirm.
    unconfirmed: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Serving,
    Stopping,
    /// The server has been told, and more requests may be on their way.
    Leaving(Instant),
    /// No more will come.
    Finishing(Instant),
    Closed,
}

impl State {
    pub(super) fn new(setup: Setup, link: Link, subscribers: Vec<Subscriber>) -> Self {
        let (to_self, events) = mpsc::unbounded_channel();
        Self {
            routes: setup
                .lookups
                .iter()
                .cloned()
                .zip(subscribers)
                .map(|(lookup, subscriber)| Route::new(lookup, subscriber))
                .collect(),
            cursor: 0,
            outbox: Outbox::new(link.client.clone()),
            link,
            bounds: setup.bounds,
            accepted: (0, 0),
            handlers: setup.handlers,
            events,
            to_self,
            phase: Phase::Serving,
            unconfirmed: 0,
        }
    }

    /// Requests that are waiting or running.
    pub(super) fn accepted(&self) -> usize {
        self.accepted.0
    }

    pub(super) fn events(&self) -> mpsc::UnboundedSender<Event> {
        self.to_self.clone()
    }

    pub(super) fn handlers(&self) -> Handle {
        self.handlers.clone()
    }

    /// Notes that a job of `route` has kept its thread, which will report as a pool thread does.
    pub(super) fn write_off(&mut self, route: usize) {
        let route = &mut self.routes[route];
        route.threads += 1;
        route.record(Duration::MAX);
    }

    /// Sends replies and reads requests until there is something to run. `Some` is the end.
    pub(super) async fn exchange(&mut self) -> Option<Result<(), ServeError>> {
        if self.can_start() {
            // Nothing below would wait, and the connection's task needs its turn.
            self.outbox.poll_send(&mut Context::from_waker(Waker::noop()));
            tokio::task::yield_now().await;
        }
        let expiry =
            self.routes.iter().filter_map(|route| route.queue.front()).map(Request::expiry).min();
        let deadline = match self.phase {
            Phase::Leaving(deadline) | Phase::Finishing(deadline) => Some(deadline),
            _ => None,
        };
        // Unconstrained, so that the subscriptions are always read out and never overflow.
        let ready = unconstrained(poll_fn(|cx| self.poll_ready(cx)));
        match expiry.into_iter().chain(deadline).min() {
            Some(wake) => drop(timeout_at(wake.into(), ready).await),
            None => ready.await,
        }
        self.advance().await
    }

    fn poll_ready(&mut self, cx: &mut Context<'_>) -> Poll<()> {
        while let Poll::Ready(Some(event)) = self.events.poll_recv(cx) {
            self.apply(event);
        }
        let now = Instant::now();
        for index in 0..self.routes.len() {
            while let Poll::Ready(message) = self.routes[index].subscriber.poll_next_unpin(cx) {
                let Some(message) = message else {
                    self.phase = Phase::Closed;
                    return Poll::Ready(());
                };
                self.admit(index, message, now);
            }
            self.expire(index, now);
        }
        self.outbox.poll_send(cx);
        let must_advance = self.phase == Phase::Stopping || self.is_finished();
        if must_advance || self.can_start() { Poll::Ready(()) } else { Poll::Pending }
    }

    fn apply(&mut self, event: Event) {
        match (event, self.phase) {
            (Event::Ran(report), _) => {
                self.routes[report.ticket.route].threads -= 1;
                self.settle(report);
            }
            (Event::Done(ticket, reply), _) => self.complete(ticket, reply),
            (Event::Stop, Phase::Serving) => self.phase = Phase::Stopping,
            (Event::Left, Phase::Leaving(deadline)) => self.phase = Phase::Finishing(deadline),
            (Event::Stop | Event::Left, _) => {}
        }
    }

    fn admit(&mut self, index: usize, message: Message, arrived: Instant) {
        let route = &mut self.routes[index];
        // The handler may write, and nobody could learn whether it had.
        let Some(reply_to) = message.reply else {
            return route.lookup.log(&Failure::NoReplySubject);
        };
        let mut request = Request { body: message.payload, reply_to, arrived };
        let (count, bytes) = (self.accepted.0 + 1, self.accepted.1 + request.body.len());
        if count > self.bounds.requests || bytes + self.outbox.bytes() > self.bounds.bytes {
            return self.shed(index, request, &Failure::Overloaded);
        }
        if route.is_heavy() {
            // It may wait, and a slice would keep the whole read buffer alive.
            request.body = Bytes::copy_from_slice(&request.body);
        }
        self.accepted = (count, bytes);
        route.queue.push_back(request);
    }

    fn expire(&mut self, index: usize, now: Instant) {
        while let Some(request) =
            self.routes[index].queue.pop_front_if(|request| now >= request.expiry())
        {
            self.release(request.body.len());
            self.shed(index, request, &Failure::Expired);
        }
    }

    fn shed(&mut self, index: usize, request: Request, why: &Failure) {
        let lookup = &self.routes[index].lookup;
        let reply = lookup.fail(why);
        // If the server takes nothing, even refusals must not pile up.
        if self.outbox.bytes() <= self.bounds.bytes {
            self.outbox.push(
                lookup,
                Return { lanes: Lanes::of(&request.body), subject: request.reply_to },
                reply,
            );
        }
    }

    fn can_start(&self) -> bool {
        self.routes
            .iter()
            .any(|route| !route.queue.is_empty() && route.threads < self.bounds.threads_per_lookup)
    }

    /// The next job for this thread. Heavy ones that it meets go to the blocking pool.
    pub(super) fn next_job(&mut self, now: Instant) -> Option<Job> {
        for _ in 0..self.routes.len() {
            self.cursor = if self.cursor + 1 < self.routes.len() { self.cursor + 1 } else { 0 };
            let route = &mut self.routes[self.cursor];
            while route.threads < self.bounds.threads_per_lookup
                && let Some(request) = route.next(now)
            {
                let job = Job { route: self.cursor, lookup: Arc::clone(&route.lookup), request };
                if !route.is_heavy() {
                    return Some(job);
                }
                route.threads += 1;
                let events = self.to_self.clone();
                self.handlers
                    .spawn_blocking(move || events.send(Event::Ran(job.run(Instant::now()))));
            }
        }
        None
    }

    /// Takes the report of a job that has run up to its answer or its first wait.
    pub(super) fn settle(&mut self, Report { ticket, progress, took }: Report) {
        let route = &mut self.routes[ticket.route];
        route.record(took);
        match progress {
            Progress::Answered(reply) => self.complete(ticket, reply),
            Progress::Waiting(call) => {
                let (lookup, events) = (Arc::clone(&route.lookup), self.to_self.clone());
                self.handlers.spawn(async move {
                    events.send(Event::Done(ticket, lookup.finish(call).await))
                });
            }
        }
    }

    fn complete(&mut self, ticket: Ticket, reply: Vec<u8>) {
        self.release(ticket.bytes);
        self.unconfirmed += usize::from(self.phase != Phase::Serving);
        self.outbox.push(&self.routes[ticket.route].lookup, ticket.to, reply);
    }

    fn release(&mut self, bytes: usize) {
        self.accepted = (self.accepted.0 - 1, self.accepted.1 - bytes);
    }

    fn is_finished(&self) -> bool {
        matches!(self.phase, Phase::Finishing(_)) && self.accepted.0 == 0 && self.outbox.len() == 0
    }

    /// Takes the next step of a shutdown. `Some` is the end.
    async fn advance(&mut self) -> Option<Result<(), ServeError>> {
        match self.phase {
            Phase::Serving => None,
            Phase::Closed => Some(Err(ServeError::ConnectionClosed)),
            Phase::Stopping => {
                self.leave(Instant::now() + SHUTDOWN_BOUND).await;
                None
            }
            Phase::Finishing(deadline) if self.is_finished() => {
                let is_confirmed = self.link.is_connected()
                    && matches!(timeout_at(deadline.into(), self.link.fence()).await, Ok(Some(())));
                Some(unanswered(if is_confirmed { 0 } else { self.unconfirmed }))
            }
            Phase::Leaving(deadline) | Phase::Finishing(deadline) => (Instant::now() >= deadline)
                .then(|| unanswered(self.accepted.0 + self.outbox.len())),
        }
    }

    async fn leave(&mut self, deadline: Instant) {
        for route in &mut self.routes {
            let _late = timeout_at(deadline.into(), subscribe::leave(&mut route.subscriber)).await;
        }
        self.phase = Phase::Leaving(deadline);
        let (link, events) = (self.link.clone(), self.to_self.clone());
        tokio::spawn(async move {
            if link.is_connected() {
                link.fence().await;
            }
            events.send(Event::Left)
        });
    }
}

fn unanswered(unanswered: usize) -> Result<(), ServeError> {
    if unanswered == 0 { Ok(()) } else { Err(ServeError::Unfinished { unanswered }) }
}

pub(super) enum Event {
    /// Another thread has run a job up to its answer or its first wait.
    Ran(Report),
    /// A handler that waited has its reply.
    Done(Ticket, Vec<u8>),
    Stop,
    /// The server has sent its last request.
    Left,
}
