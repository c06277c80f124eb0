//! The circuit breaker: a state machine with no clock or I/O of its own.

use tokio::time::Instant;

use super::limits::Limits;

#[derive(Debug, Default)]
pub(super) struct Breaker {
    state: State,
    /// Counts changes of state, so that a result from before the last one is ignored.
    generation: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum State {
    Closed {
        failures: u64,
    },
    Open {
        since: Instant,
    },
    /// A probe has been admitted. If it never reports, the next cooldown admits another.
    HalfOpen {
        since: Instant,
    },
}

impl Default for State {
    fn default() -> Self {
        Self::Closed { failures: 0 }
    }
}

/// Leave to make one call.
#[derive(Clone, Copy, Debug)]
pub(super) struct Permit(u64);

impl Breaker {
    pub(super) fn refuses(&self, now: Instant, limits: &Limits) -> bool {
        match self.state {
            State::Closed { .. } => false,
            State::Open { since } | State::HalfOpen { since } => {
                now - since < limits.breaker_cooldown
            }
        }
    }

    pub(super) fn admit(&mut self, now: Instant, limits: &Limits) -> Option<Permit> {
        match self.state {
            _ if self.refuses(now, limits) => return None,
            State::Closed { .. } => {}
            State::Open { .. } => self.change(State::HalfOpen { since: now }),
            // Still one generation: with a short cooldown, every probe would else be stale.
            State::HalfOpen { .. } => self.state = State::HalfOpen { since: now },
        }
        Some(Permit(self.generation))
    }

    pub(super) fn record(
        &mut self,
        permit: Permit,
        succeeded: bool,
        now: Instant,
        limits: &Limits,
    ) {
        match (self.state, succeeded) {
            _ if permit.0 != self.generation => {}
            (State::Closed { .. }, true) => self.state = State::default(),
            (State::Closed { failures }, false) if failures + 1 < limits.breaker_trip => {
                self.state = State::Closed { failures: failures + 1 }
            }
            (_, true) => self.change(State::default()),
            (_, false) => self.change(State::Open { since: now }),
        }
    }

    /// The value of the `triggers_v2_lookup_breaker_state` gauge.
    pub(super) fn level(&self) -> u8 {
        match self.state {
            State::Closed { .. } => 0,
            State::HalfOpen { .. } => 1,
            State::Open { .. } => 2,
        }
    }

    fn change(&mut self, state: State) {
        self.state = state;
        self.generation += 1;
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// The rules as they are worded, over a list of results and the calls that still count.
    #[derive(Default)]
    struct Model {
        results: Vec<bool>,
        shut_until: Option<u64>,
        is_probing: bool,
        counting: Vec<usize>,
    }

    impl Model {
        fn admit(&mut self, call: usize, now: u64, cooldown: u64) -> bool {
            match self.shut_until {
                Some(until) if now < until => return false,
                Some(_) => (self.shut_until, self.is_probing) = (Some(now + cooldown), true),
                None => {}
            }
            self.counting.push(call);
            true
        }

        fn record(&mut self, call: usize, succeeded: bool, now: u64, trip: usize, cooldown: u64) {
            if self.counting.contains(&call) {
                self.results.push(succeeded);
                let is_tripped = self.results.iter().rev().take_while(|ok| !**ok).count() >= trip;
                if self.is_probing || is_tripped {
                    *self = Self {
                        shut_until: (!succeeded).then_some(now + cooldown),
                        ..Self::default()
                    };
                }
            }
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn it_agrees_with_the_model_under_any_schedule(
            trip in 1..5_usize,
            cooldown in 1..30_u64,
            steps in prop::collection::vec((0..8_u8, 0..6_u64, any::<prop::sample::Index>()), 0..300),
        ) {
            let vars = [("TRIGGERS_LOOKUP_BREAKER_TRIP", trip.to_string()), ("TRIGGERS_LOOKUP_BREAKER_COOLDOWN_MS", cooldown.to_string())];
            let (limits, start) = (Limits::from_vars(vars).unwrap(), Instant::now());
            let (mut breaker, mut model, mut calls, mut millis) = (Breaker::default(), Model::default(), Vec::new(), 0);
            for (call, (action, pause, pick)) in steps.into_iter().enumerate() {
                millis += pause;
                let now = start + Duration::from_millis(millis);
                if action < 4 || calls.is_empty() {
                    let permit = breaker.admit(now, &limits);
                    prop_assert_eq!(permit.is_some(), model.admit(call, millis, cooldown));
                    calls.extend(permit.map(|permit| (call, permit)));
                } else {
                    let (call, permit) = calls.remove(pick.index(calls.len()));
                    // 4 is a success, 5 and 6 are failures, and 7 is a call that was cancelled.
                    if action < 7 {
                        breaker.record(permit, action == 4, now, &limits);
                        model.record(call, action == 4, millis, trip, cooldown);
                    }
                }
                prop_assert_eq!(breaker.level(), model.shut_until.map_or(0, |_| if model.is_probing { 1 } else { 2 }));
            }
        }
    }
}
