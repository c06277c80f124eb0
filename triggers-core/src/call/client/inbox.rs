//! A call over NATS, from its caller's side.

use std::future::poll_fn;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use async_nats::Subject;
use futures_util::FutureExt;
use tokio::sync::Notify;
use tokio::task::JoinSet;

use super::calls::{Calls, Ticket};
use super::line::Line;
use super::message::{Delivery, Message, Unanswered};
use super::watchdog::Watchdog;
use crate::declare::call_error::{CallError, CallErrorKind};
use crate::nats::contain::lock;
use crate::nats::{ConnectError, Connector};

/// How long an overdue call waits for the connection's task to end it.
const GRACE: Duration = Duration::from_millis(10);

pub(crate) struct Inbox {
    calls: Arc<Mutex<Calls>>,
    /// Wakes the connection's task, to send requests or to time calls out.
    work: Arc<Notify>,
    timeout: Duration,
    _task: JoinSet<()>,
    _watchdog: Watchdog,
}

impl Inbox {
    pub(super) async fn open(
        connector: Connector,
        timeout: Duration,
    ) -> Result<Self, ConnectError> {
        let (calls, work) = (Arc::new(Mutex::new(Calls::new(timeout))), Arc::new(Notify::new()));
        let line = Line::open(connector, Arc::clone(&calls), Arc::clone(&work), timeout).await?;
        let mut task = JoinSet::new();
        task.spawn(line);
        let watchdog = Watchdog::start(Arc::clone(&calls), Arc::clone(&work), timeout);
        Ok(Self { calls, work, timeout, _task: task, _watchdog: watchdog })
    }

    pub(super) fn pending(&self) -> usize {
        lock(&self.calls).len()
    }

    pub(super) async fn request(&self, subject: &Subject, message: Message) -> Delivery {
        let caller = poll_fn(|context| Poll::Ready(context.waker().clone())).await;
        let (subject, now) = (subject.clone(), Instant::now());
        let ticket = lock(&self.calls).enter(subject, message, caller, now)?;
        if ticket.is_first_unsent {
            self.work.notify_one();
        }
        let mut call = Call { inbox: self, ticket, stage: Stage::New };
        poll_fn(|context| call.poll(context)).await
    }
}

/// A call that has a place among those that wait, which it gives up if it is cancelled.
struct Call<'a> {
    inbox: &'a Inbox,
    ticket: Ticket,
    stage: Stage,
}

enum Stage {
    New,
    Waiting,
    Overdue { give_up_at: Instant },
    Removed,
}

impl Call<'_> {
    fn poll(&mut self, context: &mut Context<'_>) -> Poll<Delivery> {
        if let Poll::Ready(delivery) = self.ticket.delivery.poll_unpin(context) {
            self.stage = Stage::Removed;
            return Poll::Ready(delivery.expect("whoever takes a call out ends it"));
        }
        if matches!(self.stage, Stage::New) {
            self.stage = Stage::Waiting;
            return Poll::Pending;
        }

        lock(&self.inbox.calls).set_caller(self.ticket.number, context.waker());
        let now = Instant::now();
        match self.stage {
            // A caller that notices late was stalled, and its connection may have been stalled
            // with it. That needs a moment to read the replies that came meanwhile.
            Stage::Waiting if now > self.ticket.deadline => {
                let stall = (now - self.ticket.deadline).min(self.inbox.timeout);
                self.stage = Stage::Overdue { give_up_at: now + GRACE + stall };
            }
            Stage::Overdue { give_up_at } if now >= give_up_at => {
                let reason = "no reply came within the timeout, while the client's connection was \
                    stalled or the runtime that connected it was not running";
                let error = CallError::new(CallErrorKind::Timeout, reason);
                return Poll::Ready(Err(Unanswered::on_our_side(error)));
            }
            _ => {}
        }
        Poll::Pending
    }
}

impl Drop for Call<'_> {
    fn drop(&mut self) {
        if !matches!(self.stage, Stage::Removed) {
            let _delivery = lock(&self.inbox.calls).remove(self.ticket.number);
        }
    }
}
