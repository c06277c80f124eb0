//! The requests that have no reply yet, in the order of their deadlines.

use std::collections::VecDeque;
use std::time::Instant;

/// Stands for one request in the queue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Ticket(u64);

/// Every request has the same bound, so the order of arrival is the order of deadlines, and one
/// timer serves them all. A request leaves once, by `remove` or by `pop_due`, and whoever gets it
/// sends its one reply.
pub(super) struct Deadlines<T> {
    /// The first is never a gap.
    entries: VecDeque<Entry<T>>,
    gaps: usize,
    issued: u64,
}

struct Entry<T> {
    ticket: Ticket,
    deadline: Instant,
    /// `None` is a gap, which a request leaves if it ends before an earlier one.
    item: Option<T>,
}

impl<T> Deadlines<T> {
    pub(super) fn new() -> Self {
        Self { entries: VecDeque::new(), gaps: 0, issued: 0 }
    }

    /// `deadline` is no earlier than any before it.
    pub(super) fn push(&mut self, deadline: Instant, item: T) -> Ticket {
        self.issued += 1;
        let ticket = Ticket(self.issued);
        self.entries.push_back(Entry { ticket, deadline, item: Some(item) });
        ticket
    }

    pub(super) fn remove(&mut self, ticket: Ticket) -> Option<T> {
        let index = self.entries.binary_search_by_key(&ticket, |entry| entry.ticket).ok()?;
        let item = self.entries[index].item.take()?;
        self.gaps += 1;
        while self.entries.pop_front_if(|entry| entry.item.is_none()).is_some() {
            self.gaps -= 1;
        }
        // Behind one slow request, gaps would otherwise pile up for a second.
        if self.gaps > self.entries.len() / 2 {
            self.entries.retain(|entry| entry.item.is_some());
            self.gaps = 0;
        }
        Some(item)
    }

    pub(super) fn earliest(&self) -> Option<Instant> {
        self.entries.front().map(|entry| entry.deadline)
    }

    pub(super) fn pop_due(&mut self, now: Instant) -> Option<T> {
        let first = self.entries.front().filter(|first| first.deadline <= now)?;
        self.remove(first.ticket)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn each_item_leaves_once() {
        let (mut queue, start) = (Deadlines::new(), Instant::now());
        let at = |second| start + Duration::from_secs(second);
        let tickets = [0, 1, 2, 3].map(|second| queue.push(at(second), second));
        assert_eq!((queue.remove(tickets[0]), queue.earliest()), (Some(0), Some(at(1))));
        assert_eq!(Vec::from_iter(std::iter::from_fn(|| queue.pop_due(at(2)))), [1, 2]);
        assert_eq!([1, 3, 3].map(|item| queue.remove(tickets[item])), [None, Some(3), None]);
    }

    #[test]
    fn one_slow_item_keeps_no_trace_of_those_behind_it() {
        let (mut queue, now) = (Deadlines::new(), Instant::now());
        queue.push(now, 0);
        for item in 1..1000 {
            let ticket = queue.push(now, item);
            assert_eq!(queue.remove(ticket), Some(item));
            assert!(queue.entries.len() <= 2);
        }
        assert_eq!((queue.pop_due(now), queue.earliest()), (Some(0), None));
    }
}
