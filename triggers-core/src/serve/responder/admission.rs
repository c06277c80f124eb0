//! Bounds the requests and the bytes that a service holds, and shares them between its lookups.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// A reply this small is always kept, since an error in its place would take as much room.
const SMALL_REPLY: usize = 1024;

#[derive(Clone, Copy, Debug)]
pub(in crate::service) struct Load {
    pub(in crate::service) requests: usize,
    pub(in crate::service) bytes: usize,
}

#[derive(Default)]
struct Gauge {
    requests: AtomicUsize,
    bytes: AtomicUsize,
}

impl Gauge {
    fn has_room_for_bytes(&self, bytes: usize, bound: Load) -> bool {
        self.bytes.load(Relaxed).saturating_add(bytes) <= bound.bytes
    }

    fn has_room_for_request(&self, bytes: usize, bound: Load) -> bool {
        self.requests.load(Relaxed) < bound.requests && self.has_room_for_bytes(bytes, bound)
    }
}

/// One lookup's part in the bounds.
///
/// Work is admitted while the service is within its bound, or while the lookup is within its equal
/// share of it. So one lookup alone can use the whole bound, a flood of it cannot shut out another,
/// and the service holds less than twice its bound at the very most.
pub(super) struct Admission {
    service: Arc<Gauge>,
    bound: Load,
    lookup: Gauge,
    share: Load,
}

impl Admission {
    pub(super) fn for_each_of(lookups: usize, bound: Load) -> impl Iterator<Item = Arc<Self>> {
        let service = Arc::<Gauge>::default();
        (0..lookups).map(move |_| {
            let share =
                Load { requests: bound.requests.div_ceil(lookups), bytes: bound.bytes / lookups };
            Arc::new(Self { service: Arc::clone(&service), bound, lookup: Gauge::default(), share })
        })
    }

    /// Makes room for a request of this size, if there is any.
    pub(super) fn admit(self: &Arc<Self>, bytes: usize) -> Option<Room> {
        let has_room = self.service.has_room_for_request(bytes, self.bound)
            || self.lookup.has_room_for_request(bytes, self.share);
        has_room.then(|| self.take(Load { requests: 1, bytes }))
    }

    /// Makes room for the error that a request gets in place of admission. There is none only when
    /// the server has long stopped reading.
    pub(super) fn admit_error(self: &Arc<Self>, bytes: usize) -> Option<Room> {
        let most = self.bound.bytes.saturating_mul(2).max(64 << 20);
        let has_room = self.service.has_room_for_bytes(bytes, Load { bytes: most, ..self.bound });
        has_room.then(|| self.take(Load { requests: 0, bytes }))
    }

    pub(super) fn empty_room(self: &Arc<Self>) -> Room {
        Room { admission: Arc::clone(self), load: Load { requests: 0, bytes: 0 } }
    }

    fn take(self: &Arc<Self>, load: Load) -> Room {
        let mut room = self.empty_room();
        room.set(load);
        room
    }
}

/// What one request, and then its reply, holds of the bounds. Dropping it gives that back.
pub(super) struct Room {
    admission: Arc<Admission>,
    load: Load,
}

impl Room {
    /// Makes room for a reply of this size too, and says whether there was any.
    ///
    /// Threads that check at the same moment can each succeed, so the bound may be passed by one
    /// reply for each of them.
    pub(super) fn add_reply(&mut self, bytes: usize) -> bool {
        if bytes <= SMALL_REPLY {
            return true;
        }
        let Admission { service, bound, lookup, share } = &*self.admission;
        let has_room =
            service.has_room_for_bytes(bytes, *bound) || lookup.has_room_for_bytes(bytes, *share);
        if has_room {
            self.set(Load { bytes: self.load.bytes + bytes, ..self.load });
        }
        has_room
    }

    /// Takes all that this holds, and leaves it empty.
    pub(super) fn take(&mut self) -> Self {
        std::mem::replace(self, self.admission.empty_room())
    }

    /// The request is over, and only a reply of this size is left to send.
    pub(super) fn keep_only_reply(&mut self, bytes: usize) {
        self.set(Load { requests: 0, bytes });
    }

    fn set(&mut self, load: Load) {
        let old = std::mem::replace(&mut self.load, load);
        for gauge in [&*self.admission.service, &self.admission.lookup] {
            // Atomic addition wraps, so adding a wrapped difference subtracts.
            if load.requests != old.requests {
                gauge.requests.fetch_add(load.requests.wrapping_sub(old.requests), Relaxed);
            }
            gauge.bytes.fetch_add(load.bytes.wrapping_sub(old.bytes), Relaxed);
        }
    }
}

impl Drop for Room {
    fn drop(&mut self) {
        self.set(Load { requests: 0, bytes: 0 });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fill(admission: &Arc<Admission>, bytes: usize) -> Vec<Room> {
        std::iter::from_fn(|| admission.admit(bytes)).collect()
    }

    #[test]
    fn one_lookup_may_use_the_whole_bound_and_the_others_keep_their_shares() {
        let lookups = Vec::from_iter(Admission::for_each_of(3, Load { requests: 30, bytes: 3000 }));
        let flood = fill(&lookups[0], 10);
        assert_eq!(
            [flood.len(), fill(&lookups[1], 10).len(), fill(&lookups[2], 500).len()],
            [30, 10, 2]
        );
        drop(flood);
        assert_eq!(fill(&lookups[2], 500).len(), 6);
    }

    #[test]
    fn replies_count_until_they_are_sent() {
        let lookup = Admission::for_each_of(1, Load { requests: 9, bytes: 5000 }).next().unwrap();
        let [mut first, mut second] = [(); 2].map(|()| lookup.admit(10).unwrap());
        assert!(first.add_reply(4000) && !second.add_reply(4000) && second.add_reply(100));
        first.keep_only_reply(4000);
        assert!(lookup.admit(1000).is_none());
        drop(first);
        assert!(second.add_reply(4000));
    }
}
