//! How a connection is left without losing a request: a state machine with no clock or I/O.
//!
//! 1. Unsubscribe, and make a round trip, so that the near server sends no more.
//! 2. Keep reading until it has been quiet for a moment. Servers behind a route or a gateway hear
//!    of the unsubscribe later, and go on sending until they do.
//! 3. Wait for every reply.
//! 4. Make a round trip, so that the server is known to have the replies.

use std::time::{Duration, Instant};

/// A request that takes longer than this to reach us has a caller who, by default, has given up.
const QUIET: Duration = Duration::from_millis(200);

/// Room for the round trips, the quiet moment, and a handler that uses its whole second.
const BOUND: Duration = Duration::from_secs(3);

/// What the connection's requests and replies are at.
#[derive(Clone, Copy, Debug)]
pub(super) struct Traffic {
    pub(super) last_arrival: Instant,
    /// Requests whose reply has not been handed to the client.
    pub(super) unanswered: usize,
    /// Replies so recent that they are lost if the connection is.
    pub(super) recent_replies: usize,
}

/// What the owner of the connection is to do next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Step {
    /// Make a round trip that ends by this time, and report it to [`Shutdown::round_trip_ended`].
    RoundTrip {
        until: Instant,
    },
    /// Go on serving for a moment, and ask again.
    Wait,
    Done,
    /// Close the connection, though this many requests are not known to be answered.
    GiveUp {
        unanswered: usize,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum RoundTrip {
    Confirmed,
    /// The connection is down, or went down on the way.
    Lost,
    /// The server said nothing in time.
    Silent,
}

#[derive(Clone, Copy, Debug)]
enum State {
    Leaving,
    Draining { since: Instant },
    Confirming { since: Instant },
    Confirmed { since: Instant },
    Lost,
    Silent,
}

pub(super) struct Shutdown {
    state: State,
    deadline: Instant,
}

impl Shutdown {
    /// Call this once the unsubscribes have been handed to the client.
    pub(super) fn begin(now: Instant) -> Self {
        Self { state: State::Leaving, deadline: now + BOUND }
    }

    pub(super) fn next(&mut self, now: Instant, traffic: Traffic) -> Step {
        let Traffic { last_arrival, unanswered, recent_replies } = traffic;
        let give_up = Step::GiveUp { unanswered: unanswered + recent_replies };
        match self.state {
            State::Lost if unanswered + recent_replies == 0 => Step::Done,
            State::Lost | State::Silent => give_up,
            // A request that came during the last round trip has a reply that it does not cover.
            State::Confirmed { since } if last_arrival < since => Step::Done,
            _ if now >= self.deadline => give_up,
            State::Confirmed { since } => {
                self.state = State::Draining { since };
                Step::Wait
            }
            State::Draining { since }
                if unanswered > 0 || now < since.max(last_arrival) + QUIET =>
            {
                Step::Wait
            }
            State::Draining { .. } => {
                self.state = State::Confirming { since: now };
                Step::RoundTrip { until: self.deadline }
            }
            State::Leaving | State::Confirming { .. } => Step::RoundTrip { until: self.deadline },
        }
    }

    pub(super) fn round_trip_ended(&mut self, now: Instant, result: RoundTrip) {
        self.state = match (result, self.state) {
            (RoundTrip::Lost, _) => State::Lost,
            (RoundTrip::Silent, _) => State::Silent,
            (RoundTrip::Confirmed, State::Confirming { since }) => State::Confirmed { since },
            (RoundTrip::Confirmed, _) => State::Draining { since: now },
        };
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const MILLISECOND: Duration = Duration::from_millis(1);

    /// A request that arrives, and is answered, at these milliseconds from the start.
    #[derive(Clone, Copy, Debug)]
    struct Request {
        arrives: u32,
        answered: u32,
    }

    /// Plays out a shutdown. The server goes away as `failure` says, and at the millisecond that it
    /// gives. Returns the last step, its time, and when the last confirmed round trip began.
    fn play(
        requests: &[Request],
        trip: u32,
        failure: Option<(u32, RoundTrip)>,
    ) -> (Step, u32, u32) {
        let start = Instant::now() + Duration::from_secs(1);
        let at = |millis: u32| start + MILLISECOND * millis;
        let (mut shutdown, mut now, mut confirmed) = (Shutdown::begin(start), 0, 0);
        loop {
            let arrived = || requests.iter().filter(|request| request.arrives <= now);
            let last_arrival = arrived().map(|request| at(request.arrives)).max();
            let traffic = Traffic {
                last_arrival: last_arrival.unwrap_or(start - MILLISECOND),
                unanswered: arrived().filter(|request| request.answered > now).count(),
                recent_replies: arrived().filter(|request| request.answered <= now).count(),
            };
            match shutdown.next(at(now), traffic) {
                Step::Wait => now += 1,
                Step::RoundTrip { until } => {
                    let last = u32::try_from((until - start).as_millis()).unwrap();
                    let (result, end) = match failure {
                        Some((from, RoundTrip::Lost)) if from <= now + trip => {
                            (RoundTrip::Lost, now)
                        }
                        Some((from, _)) if from <= now + trip => (RoundTrip::Silent, last),
                        _ if now + trip > last => (RoundTrip::Silent, last),
                        _ => (RoundTrip::Confirmed, now + trip),
                    };
                    if result == RoundTrip::Confirmed {
                        confirmed = now;
                    }
                    now = end;
                    shutdown.round_trip_ended(at(now), result);
                }
                last => return (last, now, confirmed),
            }
        }
    }

    #[test]
    fn an_idle_service_waits_only_for_the_quiet_moment() {
        assert_eq!(play(&[], 1, None), (Step::Done, 202, 201));
        assert_eq!(play(&[], 1, Some((0, RoundTrip::Lost))).0, Step::Done);
    }

    #[test]
    fn a_late_request_is_waited_for() {
        let late = [Request { arrives: 150, answered: 900 }];
        assert_eq!(play(&late, 1, None), (Step::Done, 901, 900));
    }

    #[test]
    fn a_server_that_is_gone_or_silent_is_an_error() {
        let answered = [Request { arrives: 0, answered: 10 }];
        let lost = play(&answered, 1, Some((100, RoundTrip::Lost)));
        assert_eq!(lost.0, Step::GiveUp { unanswered: 1 });
        let silent = play(&[], 1, Some((0, RoundTrip::Silent)));
        assert_eq!((silent.0, silent.1), (Step::GiveUp { unanswered: 0 }, 3000));
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn it_ends_in_time_and_is_done_only_if_every_reply_is_confirmed(
            timings in prop::collection::vec((0..1500_u32, 0..=1000_u32), 0..12),
            trip in 1..300_u32,
            failure in prop::option::of((
                0..3000_u32,
                prop::sample::select(&[RoundTrip::Lost, RoundTrip::Silent]),
            )),
        ) {
            let request = |(arrives, takes)| Request { arrives, answered: arrives + takes };
            let requests: Vec<_> = timings.into_iter().map(request).collect();
            let (step, end, confirmed) = play(&requests, trip, failure);
            prop_assert!(end <= 3000);
            if step == Step::Done {
                let mut arrived = requests.iter().filter(|request| request.arrives <= end);
                prop_assert!(arrived.all(|request| request.answered <= confirmed));
            } else {
                prop_assert!(failure.is_some() || end == 3000);
            }
        }
    }
}
