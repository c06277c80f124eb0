//! Notices an `async` handler that blocks.
//!
//! One long poll proves nothing, since the system may have given the thread's core to another. That
//! happens to few calls, and to all that are running at the time. A handler that blocks does so
//! call after call.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crate::contain::lock;

const LONG_POLL: Duration = Duration::from_millis(15);

/// How many long polls, with no quick call between them, earn the warning.
pub(super) const IN_A_ROW: u32 = 5;

#[derive(Default)]
pub(super) struct LongPolls {
    /// Spares a quick call the lock.
    has_streak: AtomicBool,
    streak: Mutex<Streak>,
    has_warned: AtomicBool,
}

#[derive(Default)]
struct Streak {
    polls: u32,
    last_end: Option<Instant>,
}

/// What one poll showed.
#[derive(Debug, PartialEq)]
pub(super) enum Verdict {
    Quick,
    Long,
    /// It is given once.
    Blocks,
}

impl LongPolls {
    pub(super) fn judge(&self, start: Instant, end: Instant) -> Verdict {
        if end < start + LONG_POLL {
            return Verdict::Quick;
        }
        let mut streak = lock(&self.streak);
        if !self.has_streak.swap(true, Relaxed) {
            *streak = Streak::default();
        }
        // Polls that overlap may have been held up by the same pause.
        if streak.last_end.is_none_or(|last_end| start >= last_end) {
            *streak = Streak { polls: streak.polls.saturating_add(1), last_end: Some(end) };
        }
        let is_news = streak.polls >= IN_A_ROW && !self.has_warned.swap(true, Relaxed);
        if is_news { Verdict::Blocks } else { Verdict::Long }
    }

    /// Notes a call that has ended with no long poll.
    pub(super) fn end_streak(&self) {
        if self.has_streak.load(Relaxed) {
            self.has_streak.store(false, Relaxed);
        }
    }
}
