//! Keeps a failure that repeats from flooding the log.

use std::mem;
use std::time::{Duration, Instant};

/// Lets through a few log lines a second, and counts the rest.
#[derive(Default)]
pub(crate) struct Allowance {
    window_end: Option<Instant>,
    spent: u32,
    skipped: u64,
}

impl Allowance {
    const LINES_PER_SECOND: u32 = 10;

    /// If a line may be written now, how many were skipped since the last.
    pub(crate) fn spend(&mut self, now: Instant) -> Option<u64> {
        if self.window_end.is_none_or(|end| now >= end) {
            (self.window_end, self.spent) = (Some(now + Duration::from_secs(1)), 0);
        }
        if self.spent == Self::LINES_PER_SECOND {
            self.skipped += 1;
            return None;
        }
        self.spent += 1;
        Some(mem::take(&mut self.skipped))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_next_line_counts_those_that_were_skipped() {
        let (mut allowance, start) = (Allowance::default(), Instant::now());
        assert_eq!((0..1000).filter_map(|_| allowance.spend(start)).count(), 10);
        assert_eq!(allowance.spend(start + Duration::from_secs(1)), Some(990));
    }
}
