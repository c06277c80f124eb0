//! Takes each request from its arrival to its one reply.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Instant;

use async_nats::Message;
use tokio::sync::mpsc;
use tokio::task::spawn_local;
use tokio::time::sleep_until;

use super::admission::{Admission, Load};
use super::deadlines::Deadlines;
use super::ledger::Ledger;
use super::outbox::{Outbox, ReplyTo};
use super::program::Program;
use super::refusals::Refusals;
use super::task::{Finished, Served, Task};
use super::thread::watched;
use crate::nats::allowance::Allowance;
use crate::service::Service;
use crate::service::failure::Failure;
use crate::service::request::{HANDLER_BOUND, Received};

pub(super) struct Dispatcher {
    pub(super) service: String,
    pub(super) lookups: Vec<Arc<Served>>,
    pub(super) ledger: Ledger,
    program: Program,
    waiting: RefCell<Deadlines<Waiting>>,
    refusals: Rc<Refusals>,
}

/// A request that has a task. None of this runs the program's code when it is dropped.
struct Waiting {
    lookup: usize,
    received: Arc<Received>,
    reply_to: ReplyTo,
}

impl Dispatcher {
    pub(super) fn start(service: &Service, bound: Load, program: Program) -> Rc<Self> {
        // Admission bounds what this can hold.
        let (finished, to_collect) = mpsc::unbounded_channel();
        let admissions = Admission::for_each_of(service.lookups.len(), bound);
        let lookups = service.lookups.iter().zip(admissions).map(|(lookup, admission)| Served {
            identity: Arc::clone(&lookup.identity),
            endpoint: lookup.endpoint.clone(),
            meters: Arc::clone(&lookup.meters),
            admission,
            large_requests: Default::default(),
            log: program.log.clone(),
            finished: finished.clone(),
        });
        let dispatcher = Rc::new(Self {
            service: service.manifest.service.clone(),
            lookups: lookups.map(Arc::new).collect(),
            ledger: Ledger::new(&service.manifest.service, program.clone()),
            program,
            waiting: RefCell::new(Deadlines::new()),
            refusals: Rc::default(),
        });
        spawn_local(watched(Rc::clone(&dispatcher).collect(to_collect)));
        spawn_local(watched(Rc::clone(&dispatcher).keep_deadlines()));
        dispatcher
    }

    /// Whether every request has had its reply or its deadline.
    pub(super) fn is_idle(&self) -> bool {
        self.waiting.borrow().earliest().is_none()
    }

    /// Starts a task for each of the `messages` that were read together, or refuses it at once.
    /// `limit` is the most bytes that the server takes.
    pub(super) fn accept(
        &self,
        lookup: usize,
        messages: impl Iterator<Item = Message>,
        outbox: &Rc<Outbox>,
        limit: usize,
    ) {
        let now = Instant::now();
        let admit = |message| self.admit(lookup, message, outbox, limit, now);
        let tasks = Vec::from_iter(messages.filter_map(admit));
        if !tasks.is_empty() {
            self.program.spawn(tasks);
        }
    }

    fn admit(
        &self,
        lookup: usize,
        message: Message,
        outbox: &Rc<Outbox>,
        limit: usize,
        now: Instant,
    ) -> Option<Task> {
        let served = &self.lookups[lookup];
        let Message { reply: Some(subject), payload, headers, .. } = message else {
            self.log(served, Failure::NoReplySubject);
            return None;
        };
        self.ledger.note_request();
        let received = Received::new(Arc::clone(&served.identity), &payload, headers, now);
        let Some(room) = served.admission.admit(received.bytes()) else {
            self.note_shed(served);
            if let Some(room) = served.admission.admit_error(received.bytes()) {
                let reply_to = outbox.expect(subject, limit);
                self.refusals.send(received, Failure::Overloaded, reply_to, room);
            }
            return None;
        };

        let reply_to = outbox.expect(subject, limit);
        let waiting = Waiting { lookup, received: Arc::clone(&received), reply_to };
        let ticket = self.waiting.borrow_mut().push(received.deadline, waiting);
        served.meters.accept();
        Some(Task { lookup: Arc::clone(served), received, ticket, limit, room: Some(room) })
    }

    fn note_shed(&self, served: &Served) {
        if served.meters.shed() {
            let meters = Arc::clone(&served.meters);
            self.program.count(move || meters.show_shed());
        }
        self.log(served, Failure::Overloaded);
    }

    fn log(&self, served: &Served, failure: Failure) {
        if let Some(line) = served.identity.line(failure, None) {
            self.program.log.write(line);
        }
    }

    /// Sends the replies of tasks as they finish.
    async fn collect(self: Rc<Self>, mut finished: mpsc::UnboundedReceiver<Finished>) {
        let mut batch = Vec::new();
        while finished.recv_many(&mut batch, 64).await > 0 {
            for Finished { ticket, body, room } in batch.drain(..) {
                // If it is no longer waiting, it got an error at its deadline.
                if let Some(waiting) = self.waiting.borrow_mut().remove(ticket) {
                    waiting.reply_to.send(body, room);
                }
            }
        }
    }

    /// Answers each request that reaches its deadline, and has its task cancel the handler.
    async fn keep_deadlines(self: Rc<Self>) {
        let mut warnings = Allowance::default();
        loop {
            // A request that arrives during this sleep is due after it, so none needs to wake it.
            let earliest = self.waiting.borrow().earliest();
            sleep_until(earliest.unwrap_or_else(|| Instant::now() + HANDLER_BOUND).into()).await;
            let now = Instant::now();
            while let Some(Waiting { lookup, received, reply_to }) = self.pop_due(now) {
                let failure = received.progress.expire();
                match received.progress.task() {
                    Some(task) => task.wake(),
                    None => self.warn_of_stuck_runtime(&mut warnings, now),
                }
                let room = self.lookups[lookup].admission.empty_room();
                self.refusals.send(received, failure, reply_to, room);
            }
        }
    }

    fn pop_due(&self, now: Instant) -> Option<Waiting> {
        self.waiting.borrow_mut().pop_due(now)
    }

    /// A task logs and counts its own request, which it cannot do while its runtime is stuck.
    fn warn_of_stuck_runtime(&self, warnings: &mut Allowance, now: Instant) {
        let Some(skipped) = warnings.spend(now) else { return };
        let (service, suppressed) = (self.service.clone(), (skipped > 0).then_some(skipped));
        self.program.log.write(move || {
            let text = "a request reached its deadline while the runtime was blocked or too busy";
            tracing::warn!(service, suppressed, "{text}");
        });
    }
}

/// Whatever ends the responder, no handler is left to run without a deadline.
impl Drop for Dispatcher {
    fn drop(&mut self) {
        while let Some(Waiting { received, .. }) = self.pop_due(Instant::now() + HANDLER_BOUND) {
            received.progress.expire();
            received.progress.task().inspect(|task| task.wake_by_ref());
        }
    }
}
