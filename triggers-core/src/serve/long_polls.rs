//! Notices an `async` handler that blocks.
//!
//! One long poll proves nothing, since the system may have given the thread's core to another. That
//! happens to few calls, and to all that are running at the time. A handler that blocks does so
//! call after call.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crate::nats::contain::lock;

const LONG_POLL: Duration = Duration::from_millis(15);

/// How many long polls, with no quick call between them, earn the warning.
pub(super) const IN_A_ROW: u32 = 5;

/// After a quick call, those that arrive within this many microseconds are not timed. Under load,
/// reading the clock around every poll would be a fair part of a request's cost.
const SAMPLE_MICROS: u64 = 1000;

pub(super) struct LongPolls {
    epoch: Instant,
    /// In microseconds from `epoch`.
    next_sample: AtomicU64,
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
    pub(super) fn new() -> Self {
        Self {
            epoch: Instant::now(),
            next_sample: AtomicU64::new(0),
            has_streak: AtomicBool::new(false),
            streak: Mutex::default(),
            has_warned: AtomicBool::new(false),
        }
    }

    /// Whether to time the call that `arrived` then.
    pub(super) fn wants(&self, arrived: Instant) -> bool {
        self.has_streak.load(Relaxed) || self.micros(arrived) >= self.next_sample.load(Relaxed)
    }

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
    pub(super) fn end_streak(&self, arrived: Instant) {
        self.has_streak.store(false, Relaxed);
        self.next_sample.store(self.micros(arrived) + SAMPLE_MICROS, Relaxed);
    }

    fn micros(&self, time: Instant) -> u64 {
        time.saturating_duration_since(self.epoch).as_micros() as u64
    }
}
