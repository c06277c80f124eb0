//! What became of the replies that one connection has sent.
//!
//! The server reports a denied reply only as an error that names its subject. A round trip shows
//! that all such errors have come, and so settles the replies before it as a batch.

use std::cell::Cell;
use std::time::{Duration, Instant};

use tokio::sync::watch;

use super::ledger::Ledger;
use crate::nats::{Health, QUEUED_EVENTS};

/// Only a reply can show that the right to publish is back. If there is none for this long, the
/// service knows no more than it did at its start, and is ready as it was then.
const DENIAL_LASTS: Duration = Duration::from_secs(10);

pub(super) struct Receipts {
    /// Replies that async-nats has taken, and that are not settled.
    sent: Cell<usize>,
    /// Replies that it would not take.
    unsent: Cell<usize>,
    settled_denials: Cell<usize>,
    /// Replies to requests that came on a connection that is lost. `allow_responses` denies those,
    /// which says nothing of the replies to come.
    inherited: Cell<usize>,
    /// When the server last denied most of a batch, unless it has taken one since. A few denials
    /// are only some caller's odd reply subject.
    pub(super) denied_at: watch::Sender<Option<Instant>>,
}

impl Receipts {
    pub(super) fn new(inherited: usize) -> Self {
        Self {
            sent: Cell::new(0),
            unsent: Cell::new(0),
            settled_denials: Cell::new(0),
            inherited: Cell::new(inherited),
            denied_at: watch::Sender::new(None),
        }
    }

    pub(super) fn note_sent(&self) {
        self.sent.update(|count| count + 1);
    }

    pub(super) fn note_unsent(&self) {
        self.unsent.update(|count| count + 1);
    }

    pub(super) fn sent(&self) -> usize {
        self.sent.get()
    }

    pub(super) fn unconfirmed(&self) -> usize {
        self.sent.get() + self.unsent.get()
    }

    pub(super) fn has_new_denials(&self, health: &Health) -> bool {
        health.denials > self.settled_denials.get()
    }

    /// Settles the first `replies`, by which time the server had sent `denials` in all.
    pub(super) fn settle(&self, replies: usize, denials: usize, ledger: &Ledger) {
        let seen = denials - self.settled_denials.get();
        let Batch { replies, denied, denials_left } = Batch::of(replies, self.sent.get(), seen);
        self.sent.update(|count| count - replies);
        self.settled_denials.set(denials - denials_left);
        ledger.confirm(replies - denied);
        ledger.give_up(self.unsent.take(), "their subject or size is not valid");
        let why = "the server denied them; unless it has just reloaded its configuration, give \
                   this user `allow_responses`";
        ledger.give_up(denied, why);

        let excused = denied.min(self.inherited.get());
        self.inherited.update(|count| count - excused);
        if replies > excused {
            let is_denied = (denied - excused) * 2 > replies - excused;
            self.denied_at.send_replace(is_denied.then(Instant::now));
        }
    }

    pub(super) fn forget_old_denials(&self, now: Instant) {
        self.denied_at.send_if_modified(|at| at.take_if(|at| now > *at + DENIAL_LASTS).is_some());
    }
}

/// The replies that one round trip settles.
#[derive(Debug, PartialEq)]
struct Batch {
    replies: usize,
    denied: usize,
    /// Denials that belong to later replies, which were written just ahead of the round trip.
    denials_left: usize,
}

impl Batch {
    /// Of the replies that are `sent`, the first `asked` went before the round trip began.
    fn of(asked: usize, sent: usize, denials: usize) -> Self {
        // After so many events in a row async-nats drops the rest, so any reply may be denied.
        if denials >= QUEUED_EVENTS {
            return Self { replies: sent, denied: sent, denials_left: 0 };
        }
        let denied = denials.min(asked);
        Self { replies: asked, denied, denials_left: (denials - denied).min(sent - asked) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_denial_of_a_later_reply_is_kept_for_its_own_batch() {
        assert_eq!(Batch::of(2, 3, 3), Batch { replies: 2, denied: 2, denials_left: 1 });
        assert_eq!(Batch::of(2, 3, 1), Batch { replies: 2, denied: 1, denials_left: 0 });
        assert_eq!(Batch::of(2, 2, 3), Batch { replies: 2, denied: 2, denials_left: 0 });
    }

    #[test]
    fn no_reply_is_confirmed_once_denials_may_have_been_dropped() {
        let all = Batch { replies: 9000, denied: 9000, denials_left: 0 };
        assert_eq!(Batch::of(5000, 9000, QUEUED_EVENTS), all);
    }
}
