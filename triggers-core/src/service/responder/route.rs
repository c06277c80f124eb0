//! One lookup's waiting requests, and what is known of its handler's pace.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use async_nats::{Subject, Subscriber};
use bytes::Bytes;

use crate::service::lookup::{HANDLER_BOUND, Lookup};

/// A handler that takes longer than this to answer or wait is worth a hand-over to another thread.
const QUICK: Duration = Duration::from_micros(25);

/// Time over `QUICK` is a debt, which quick calls repay. A lookup is heavy while it owes half this.
const MAX_DEBT: Duration = Duration::from_millis(2);

/// A queue whose head has waited this long is overloaded.
const BACKED_UP: Duration = Duration::from_millis(100);

pub(super) struct Request {
    pub(super) body: Bytes,
    pub(super) reply_to: Subject,
    pub(super) arrived: Instant,
}

impl Request {
    /// When no caller can still be waiting.
    pub(super) fn expiry(&self) -> Instant {
        self.arrived + HANDLER_BOUND
    }
}

pub(super) struct Route {
    pub(super) lookup: Arc<Lookup>,
    pub(super) subscriber: Subscriber,
    pub(super) queue: VecDeque<Request>,
    /// Threads, other than the connection's, that are inside this handler.
    pub(super) threads: usize,
    debt: Duration,
}

impl Route {
    pub(super) fn new(lookup: Arc<Lookup>, subscriber: Subscriber) -> Self {
        Self { lookup, subscriber, queue: VecDeque::new(), threads: 0, debt: Duration::ZERO }
    }

    pub(super) fn is_heavy(&self) -> bool {
        self.debt > MAX_DEBT / 2
    }

    /// Notes how long the handler took to answer, or to reach its first wait.
    pub(super) fn record(&mut self, took: Duration) {
        self.debt = self.debt.saturating_add(took).saturating_sub(QUICK).min(MAX_DEBT);
    }

    /// The oldest request or, under overload, the newest: its caller is the likeliest to be still
    /// waiting, and so new calls succeed as soon as the overload ends.
    pub(super) fn next(&mut self, now: Instant) -> Option<Request> {
        if now > self.queue.front()?.arrived + BACKED_UP {
            self.queue.pop_back()
        } else {
            self.queue.pop_front()
        }
    }
}
