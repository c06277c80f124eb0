//! The requests that have no reply yet, in the order of their deadlines.

use std::collections::BTreeMap;
use std::time::Instant;

/// Stands for one request in the queue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Ticket(u64);

/// Every request has the same bound, so the order of arrival is the order of deadlines, and one
/// timer serves them all. A request leaves once, by `remove` or by `pop_due`, and whoever gets it
/// sends its one reply.
pub(super) struct Deadlines<T> {
    waiting: BTreeMap<Ticket, (Instant, T)>,
    issued: u64,
}

impl<T> Deadlines<T> {
    pub(super) fn new() -> Self {
        Self { waiting: BTreeMap::new(), issued: 0 }
    }

    /// Adds what `make` builds from its ticket. `deadline` is no earlier than any before it.
    pub(super) fn push(&mut self, deadline: Instant, make: impl FnOnce(Ticket) -> T) {
        self.issued += 1;
        let ticket = Ticket(self.issued);
        self.waiting.insert(ticket, (deadline, make(ticket)));
    }

    pub(super) fn remove(&mut self, ticket: Ticket) -> Option<T> {
        self.waiting.remove(&ticket).map(|(_, item)| item)
    }

    pub(super) fn earliest(&self) -> Option<Instant> {
        self.waiting.first_key_value().map(|(_, (deadline, _))| *deadline)
    }

    pub(super) fn pop_due(&mut self, now: Instant) -> Option<T> {
        let first = self.waiting.first_entry().filter(|first| first.get().0 <= now)?;
        Some(first.remove().1)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn each_item_leaves_once() {
        let (mut queue, start, mut tickets) = (Deadlines::new(), Instant::now(), Vec::new());
        let at = |second| start + Duration::from_secs(second);
        for second in 0..4 {
            queue.push(at(second), |ticket| {
                tickets.push(ticket);
                second
            });
        }
        assert_eq!((queue.remove(tickets[0]), queue.earliest()), (Some(0), Some(at(1))));
        assert_eq!(Vec::from_iter(std::iter::from_fn(|| queue.pop_due(at(2)))), [1, 2]);
        assert_eq!([1, 3, 3].map(|item| queue.remove(tickets[item])), [None, Some(3), None]);
    }
}
