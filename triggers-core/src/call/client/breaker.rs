//! The circuit breaker: a state machine with no clock or I/O of its own.

use tokio::time::Instant;

use super::limits::Limits;

#[derive(Debug, Default)]
pub(crate) struct Breaker {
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
    /// One call has been let through, to probe the service.
    HalfOpen {
        open_since: Instant,
        since: Instant,
    },
}

impl Default for State {
    fn default() -> Self {
        Self::Closed { failures: 0 }
    }
}

/// The values of the `triggers_v2_lookup_breaker_state` gauge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Level {
    Closed = 0,
    HalfOpen = 1,
    Open = 2,
}

/// Permission to make one call.
#[derive(Clone, Copy, Debug)]
pub(super) struct Permit(u64);

/// What a call showed of the service.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Verdict {
    Up,
    Down,
    /// It was cancelled, cut short or never sent.
    None,
}

impl Breaker {
    pub(super) fn refuses(&self, now: Instant, limits: &Limits) -> bool {
        match self.state {
            State::Closed { .. } => false,
            // A probe whose future is leaked never reports, so the next cooldown admits another.
            State::Open { since } | State::HalfOpen { since, .. } => {
                now - since < limits.breaker_cooldown
            }
        }
    }

    pub(super) fn admit(&mut self, now: Instant, limits: &Limits) -> Option<Permit> {
        match self.state {
            _ if self.refuses(now, limits) => return None,
            State::Closed { .. } => {}
            State::Open { since } => self.change(State::HalfOpen { open_since: since, since: now }),
            // The generation stays. Otherwise, with a cooldown that is shorter than a call, each
            // new probe would cause the result of the one before to be ignored.
            State::HalfOpen { open_since, .. } => {
                self.state = State::HalfOpen { open_since, since: now };
            }
        }
        Some(Permit(self.generation))
    }

    pub(super) fn record(
        &mut self,
        permit: Permit,
        verdict: Verdict,
        now: Instant,
        limits: &Limits,
    ) {
        match (self.state, verdict) {
            _ if permit.0 != self.generation => {}
            (State::Closed { .. }, Verdict::Up) => self.state = State::default(),
            (State::Closed { failures }, Verdict::Down) if failures + 1 < limits.breaker_trip => {
                self.state = State::Closed { failures: failures + 1 };
            }
            (_, Verdict::Up) => self.change(State::default()),
            (_, Verdict::Down) => self.change(State::Open { since: now }),
            // The cooldown is still over, so the very next call probes again.
            (State::HalfOpen { open_since, .. }, Verdict::None) => {
                self.change(State::Open { since: open_since });
            }
            (_, Verdict::None) => {}
        }
    }

    pub(super) fn level(&self) -> Level {
        match self.state {
            State::Closed { .. } => Level::Closed,
            State::HalfOpen { .. } => Level::HalfOpen,
            State::Open { .. } => Level::Open,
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
    use proptest::sample::Index;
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

        fn cancel(&mut self, call: usize) {
            if self.is_probing && self.counting.contains(&call) {
                *self = Self { shut_until: Some(0), ..Self::default() };
            }
        }

        fn level(&self) -> Level {
            match self.shut_until {
                None => Level::Closed,
                Some(_) if self.is_probing => Level::HalfOpen,
                Some(_) => Level::Open,
            }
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

    /// Each step is an action, a pause before it, and which call it ends if it ends one.
    fn play(trip: usize, cooldown: u64, steps: Vec<(u8, u64, Index)>) {
        let limits = Limits::default().with_breaker_trip((trip as u64).try_into().unwrap());
        let limits = limits.with_breaker_cooldown(Duration::from_millis(cooldown)).unwrap();
        let (mut breaker, mut model) = (Breaker::default(), Model::default());
        let (start, mut calls, mut millis) = (Instant::now(), Vec::new(), 0);
        for (call, (action, pause, pick)) in steps.into_iter().enumerate() {
            millis += pause;
            let now = start + Duration::from_millis(millis);
            if action < 4 || calls.is_empty() {
                let permit = breaker.admit(now, &limits);
                assert_eq!(permit.is_some(), model.admit(call, millis, cooldown));
                calls.extend(permit.map(|permit| (call, permit)));
            } else {
                let (call, permit) = calls.remove(pick.index(calls.len()));
                let verdicts = [Verdict::Up, Verdict::Down, Verdict::Down, Verdict::None];
                let verdict = verdicts[usize::from(action - 4)];
                breaker.record(permit, verdict, now, &limits);
                match verdict {
                    Verdict::None => model.cancel(call),
                    _ => model.record(call, verdict == Verdict::Up, millis, trip, cooldown),
                }
            }
            assert_eq!(breaker.level(), model.level());
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn it_agrees_with_the_model_under_any_schedule(
            trip in 1..5_usize,
            cooldown in 1..30_u64,
            steps in prop::collection::vec((0..8_u8, 0..6_u64, any::<Index>()), 0..300),
        ) {
            play(trip, cooldown, steps);
        }
    }
}
