//! The calls of one client that wait for a reply. async-nats's own `request` would keep an entry
//! for ever for each call that gets none.

use std::collections::BTreeMap;
use std::mem;
use std::task::Waker;
use std::time::{Duration, Instant};

use async_nats::Subject;
use tokio::sync::oneshot;

use super::message::{Delivery, Message, Unanswered};
use crate::declare::call_error::{CallError, CallErrorKind};

/// A request may always take this long to reach the socket, however short the timeout.
const USUAL_DELAY: Duration = Duration::from_millis(20);

pub(super) struct Calls {
    timeout: Duration,
    /// By number. All calls have the same timeout, so this is also the order in which they time
    /// out, and one timer serves them all.
    waiting: BTreeMap<u64, Waiting>,
    last_number: u64,
    /// The calls after this one have not been taken to be sent.
    last_taken: u64,
    /// Why new calls fail at once, if they do.
    outage: Option<Outage>,
}

#[derive(Clone, Copy)]
pub(super) enum Outage {
    Disconnected,
    /// The server has taken away the subscription for replies.
    InboxDenied,
    /// The connection reached a `max_reconnects` that the program set.
    GaveUp,
    RuntimeGone,
}

struct Waiting {
    subject: Subject,
    /// The request stays here until it can be sent, so that it never is if its call ends first.
    unsent: Option<Message>,
    deadline: Instant,
    /// The request reached the socket without delay, and the connection has held since.
    is_up_to_the_service: bool,
    delivery: oneshot::Sender<Delivery>,
    caller: Waker,
}

/// A call, as its caller knows it.
pub(super) struct Ticket {
    pub(super) number: u64,
    pub(super) deadline: Instant,
    pub(super) delivery: oneshot::Receiver<Delivery>,
    /// No earlier call is waiting to be sent, so the sender has to be woken.
    pub(super) is_first_unsent: bool,
}

/// A request that has been taken to be sent.
pub(super) struct Outgoing {
    pub(super) number: u64,
    pub(super) subject: Subject,
    pub(super) message: Message,
    pub(super) deadline: Instant,
}

impl Calls {
    pub(super) fn new(timeout: Duration) -> Self {
        Self { timeout, waiting: BTreeMap::new(), last_number: 0, last_taken: 0, outage: None }
    }

    pub(super) fn len(&self) -> usize {
        self.waiting.len()
    }

    pub(super) fn first_deadline(&self) -> Option<Instant> {
        self.waiting.first_key_value().map(|(_, call)| call.deadline)
    }

    pub(super) fn enter(
        &mut self,
        subject: Subject,
        message: Message,
        caller: Waker,
        now: Instant,
    ) -> Result<Ticket, Outage> {
        if let Some(outage) = self.outage {
            return Err(outage);
        }
        let is_first_unsent = self.last_number == self.last_taken;
        self.last_number += 1;
        let (number, deadline) = (self.last_number, now + self.timeout);
        let (sender, delivery) = oneshot::channel();
        let call = Waiting {
            subject,
            unsent: Some(message),
            deadline,
            is_up_to_the_service: false,
            delivery: sender,
            caller,
        };
        self.waiting.insert(number, call);
        Ok(Ticket { number, deadline, delivery, is_first_unsent })
    }

    /// A future can move from one task to another.
    pub(super) fn set_caller(&mut self, number: u64, caller: &Waker) {
        if let Some(call) = self.waiting.get_mut(&number) {
            call.caller.clone_from(caller);
        }
    }

    /// Takes a call out, and gives the means to end it, so that it can be woken outside the lock.
    pub(super) fn remove(&mut self, number: u64) -> Option<oneshot::Sender<Delivery>> {
        Some(self.waiting.remove(&number)?.delivery)
    }

    /// Moves the unsent requests to `batch`, and gives the number of the first.
    pub(super) fn take_unsent(&mut self, batch: &mut Vec<Outgoing>) -> u64 {
        let first = mem::replace(&mut self.last_taken, self.last_number) + 1;
        for (&number, call) in self.waiting.range_mut(first..) {
            let (subject, deadline) = (call.subject.clone(), call.deadline);
            let outgoing = |message| Outgoing { number, subject, message, deadline };
            batch.extend(call.unsent.take().map(outgoing));
        }
        first
    }

    /// Notes that the last batch, which began with `first`, has reached the socket. A request that
    /// got there late has left its service too little of the timeout to be judged by.
    pub(super) fn mark_written(&mut self, first: u64, now: Instant) {
        let allowed_delay = USUAL_DELAY.max(self.timeout / 4);
        for (_, call) in self.waiting.range_mut(first..self.last_taken + 1) {
            let start = call.deadline - self.timeout;
            call.is_up_to_the_service = now < start + allowed_delay;
        }
    }

    /// Ends the calls whose deadline is not after `time`. The socket must have been read since.
    pub(super) fn time_out(&mut self, time: Instant) {
        while let Some(first) = self.waiting.first_entry()
            && first.get().deadline <= time
        {
            let (call, error) = (first.remove(), CallErrorKind::Timeout.into());
            let is_services_fault = call.is_up_to_the_service;
            call.fail(Unanswered { error, is_services_fault });
        }
    }

    /// The tasks of the calls whose deadline is not after `time`.
    pub(super) fn overdue_callers(&self, time: Instant) -> Vec<Waker> {
        let overdue = self.waiting.values().take_while(|call| call.deadline <= time);
        overdue.map(|call| call.caller.clone()).collect()
    }

    /// The server reports a denied publish only by its subject, so every call on that subject ends.
    pub(super) fn deny(&mut self, subject: &str, servers_words: &str) {
        for (_, call) in self.waiting.extract_if(.., |_, call| *call.subject == *subject) {
            let error = CallError::new(CallErrorKind::Denied, servers_words);
            call.fail(Unanswered::on_our_side(error));
        }
    }

    /// Fails the calls that are unsent, and those that begin from now on. The others may still be
    /// answered on the next connection.
    pub(super) fn begin_outage(&mut self, outage: Outage) {
        self.outage = Some(outage);
        for (_, call) in self.waiting.extract_if(.., |_, call| call.unsent.is_some()) {
            call.fail(outage.into());
        }
        self.waiting.values_mut().for_each(|call| call.is_up_to_the_service = false);
    }

    pub(super) fn end_outage(&mut self) {
        self.outage = None;
    }
}

impl Waiting {
    fn fail(self, reason: Unanswered) {
        let _caller_gave_up = self.delivery.send(Err(reason));
    }
}

impl From<Outage> for Unanswered {
    fn from(outage: Outage) -> Self {
        let reason = match outage {
            Outage::Disconnected => "there is no connection to NATS; the client is reconnecting",
            Outage::InboxDenied => {
                "the NATS server has revoked the client's inbox; let this user subscribe to it"
            }
            Outage::GaveUp => "the client has reached its `max_reconnects`; connect again",
            Outage::RuntimeGone => {
                "the runtime that connected this client has shut down; connect on one that lasts"
            }
        };
        Self::on_our_side(CallError::new(CallErrorKind::NoResponder, reason))
    }
}
