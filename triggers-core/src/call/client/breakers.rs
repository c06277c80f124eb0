//! Finds the breaker that all the callers of one lookup share.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use async_nats::Subject;
use tokio::time::Instant;

use super::breaker::Breaker;
use super::limits::Limits;
use crate::nats::contain::lock;

/// How many breakers are added between one search for unused ones and the next, at least.
const SPARE: usize = 1024;

#[derive(Default)]
pub(super) struct Breakers {
    /// By NATS system and subject. A lookup of the same name on another system is another lookup.
    all: BTreeMap<(u64, Subject), Arc<Mutex<Breaker>>>,
    kept_last_time: usize,
}

impl Breakers {
    pub(super) fn get(
        &mut self,
        system: u64,
        subject: &Subject,
        limits: &Limits,
    ) -> Arc<Mutex<Breaker>> {
        if self.all.len() >= 2 * self.kept_last_time + SPARE {
            self.forget_unused(limits);
        }
        Arc::clone(self.all.entry((system, subject.clone())).or_default())
    }

    /// A breaker outlives its callers, who may come and go. But names can come from a program's
    /// input, and so they cannot all be kept.
    fn forget_unused(&mut self, limits: &Limits) {
        let now = Instant::now();
        self.all.retain(|_, breaker| {
            Arc::strong_count(breaker) > 1 || lock(breaker).refuses(now, limits)
        });
        self.kept_last_time = self.all.len();
    }
}

#[cfg(test)]
mod tests {
    use std::num::NonZero;

    use super::super::breaker::Verdict;
    use super::*;

    #[test]
    fn only_breakers_that_are_in_use_or_open_outlast_a_flood_of_names() {
        let limits = Limits::default().with_breaker_trip(NonZero::<u64>::MIN);
        let limits = limits.with_breaker_cooldown(std::time::Duration::MAX).unwrap();
        let mut breakers = Breakers::default();
        let mut get = |name: &str| breakers.get(0, &name.into(), &limits);
        let (held, open, now) = (get("held"), get("open"), Instant::now());
        let permit = lock(&open).admit(now, &limits).unwrap();
        lock(&open).record(permit, Verdict::Down, now, &limits);
        drop(open);

        (0..20_000).for_each(|number| drop(get(&number.to_string())));
        assert!(Arc::ptr_eq(&held, &get("held")));
        assert!(lock(&get("open")).refuses(now, &limits));
        assert!(breakers.all.len() <= SPARE + 4);
    }
}
