//! How far one request has come, as its task and the keeper of its deadline both see it.

use std::future::poll_fn;
use std::sync::atomic::Ordering::{AcqRel, Acquire};
use std::sync::atomic::{AtomicU8, AtomicU32};
use std::task::{Context, Poll, Waker};

use futures_util::task::AtomicWaker;

use super::failure::Failure;

const STARTED: u8 = 1;
const LATE: u8 = 2;

#[derive(Default)]
pub(super) struct Progress {
    /// Both flags are in one atomic, so that a handler either starts before its request is late or
    /// never does. That is what makes "the handler was not run" true.
    flags: AtomicU8,
    /// Calls on the blocking pool, which nothing can cancel.
    blocking_calls: AtomicU32,
    task: AtomicWaker,
}

impl Progress {
    /// Lets a handler start, unless the request is late.
    pub(super) fn start(&self) -> Result<(), Failure> {
        let start = |flags| (flags & LATE == 0).then_some(flags | STARTED);
        self.flags.try_update(AcqRel, Acquire, start).map(drop).map_err(lateness)
    }

    /// Lets no handler start from now on, and says why the request has no answer.
    pub(super) fn expire(&self) -> Failure {
        lateness(self.flags.fetch_or(LATE, AcqRel))
    }

    pub(super) fn is_late(&self) -> bool {
        self.flags.load(Acquire) & LATE != 0
    }

    /// Ready once the request has expired. Whoever expires it then wakes its [`task`](Self::task).
    pub(super) fn poll_late(&self, context: &Context<'_>) -> Poll<()> {
        self.task.register(context.waker());
        if self.is_late() { Poll::Ready(()) } else { Poll::Pending }
    }

    /// The request's task, if it has ever come to wait.
    pub(super) fn task(&self) -> Option<Waker> {
        self.task.take()
    }

    pub(super) fn begin_blocking(&self) {
        self.blocking_calls.fetch_add(1, AcqRel);
    }

    pub(super) fn end_blocking(&self) {
        self.blocking_calls.fetch_sub(1, AcqRel);
        self.task.wake();
    }

    pub(super) fn is_blocking(&self) -> bool {
        self.blocking_calls.load(Acquire) > 0
    }

    /// Waits until every blocking call has returned.
    pub(super) async fn unblocked(&self) {
        poll_fn(|context| {
            self.task.register(context.waker());
            if self.is_blocking() { Poll::Pending } else { Poll::Ready(()) }
        })
        .await;
    }
}

fn lateness(flags: u8) -> Failure {
    if flags & STARTED == 0 { Failure::Expired } else { Failure::TimedOut }
}
