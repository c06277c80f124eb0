//! What happened to every request, and the promises that it is checked against.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use crate::starvation::Starvation;

/// A shutdown is promised to take three seconds, and a call one. This is added to each.
const MARGIN: Duration = Duration::from_millis(900);

/// The codes that promise that no handler ran.
const NOT_RUN: [&str; 4] = ["overloaded", "expired", "no_responder", "breaker_open"];

/// The codes that a slow machine can cause by itself.
const LATE: [&str; 3] = ["timeout", "expired", "breaker_open"];

#[derive(Clone, Default)]
pub struct SharedLedger(Arc<Mutex<Ledger>>);

impl SharedLedger {
    pub fn lock(&self) -> MutexGuard<'_, Ledger> {
        self.0.lock().unwrap()
    }
}

#[derive(Default)]
pub struct Ledger {
    pub rounds: Vec<Conditions>,
    /// By id.
    pub requests: Vec<Request>,
    lives: Vec<Life>,
    complaints: Vec<(usize, String)>,
}

/// What may be excused in one round.
#[derive(Clone, Copy, Default)]
pub struct Conditions {
    pub may_lose_requests: bool,
    pub may_lose_confirmed_replies: bool,
    pub restarts_a_replica: bool,
    pub starvation: Starvation,
}

pub struct Request {
    pub round: usize,
    pub sender: Sender,
    /// It is for a lookup that only one replica serves, and it hangs or fails there.
    pub is_hopeless: bool,
    /// The life of the replica, for each time that a handler began.
    pub runs: Vec<usize>,
    pub replies: Vec<Reply>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Sender {
    /// A plain connection, which sees every reply however late it is.
    Witness,
    /// A `Client`. Its result counts as a reply, and comes after this long.
    Caller(Duration),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Reply {
    Answer,
    Error {
        code: String,
        text: String,
    },
    /// The answer to another request.
    Wrong,
}

/// One process of a replica.
struct Life {
    replica: usize,
    first_round: usize,
    /// With its round. A replica that is killed has none.
    shutdown: Option<(usize, Shutdown)>,
}

#[derive(Clone, Copy)]
pub struct Shutdown {
    pub took: Duration,
    /// The count in its error. `None` is `Ok`.
    pub in_doubt: Option<usize>,
}

impl Conditions {
    fn is_lossless(self) -> bool {
        !self.may_lose_requests && self.starvation != Starvation::Halted
    }

    fn keeps_time(self) -> bool {
        self.starvation == Starvation::None
    }
}

impl Ledger {
    pub fn round(&self) -> usize {
        self.rounds.len() - 1
    }

    /// Gives the request's id.
    pub fn enter(&mut self, sender: Sender, is_hopeless: bool) -> usize {
        let (round, runs, replies) = (self.round(), Vec::new(), Vec::new());
        self.requests.push(Request { round, sender, is_hopeless, runs, replies });
        self.requests.len() - 1
    }

    pub fn begin_life(&mut self, replica: usize) -> usize {
        self.lives.push(Life { replica, first_round: self.round(), shutdown: None });
        self.lives.len() - 1
    }

    pub fn end_life(&mut self, life: usize, shutdown: Shutdown) {
        self.lives[life].shutdown = Some((self.round(), shutdown));
    }

    /// Notes a fault that a replica found in itself.
    pub fn complain(&mut self, life: usize, complaint: &str) {
        let replica = self.lives[life].replica;
        self.complaints.push((self.round(), format!("replica {replica}: {complaint}")));
    }

    /// Whether a request of this round has no reply yet.
    pub fn awaits_a_reply(&self) -> bool {
        let mut this_round = self.requests.iter().rev().take_while(|it| it.round == self.round());
        this_round.any(|request| request.replies.is_empty() && !self.may_have_no_taker(request))
    }

    /// A node passes a request on to another replica if its own has just left. But if there is no
    /// other, it drops the request, and only the caller's own node would have said so.
    fn may_have_no_taker(&self, request: &Request) -> bool {
        let is_alone = request.is_hopeless && self.rounds[request.round].restarts_a_replica;
        is_alone && request.runs.is_empty()
    }

    /// Each promise that was broken, with its round and how often.
    pub fn broken_promises(&self) -> Vec<String> {
        let of_requests = self.requests.iter().filter_map(|it| Some((it.round, self.judge(it)?)));
        let of_shutdowns = (0..self.lives.len()).filter_map(|life| self.judge_shutdown(life));
        let mut counts = BTreeMap::<_, usize>::new();
        for broken in of_requests.chain(of_shutdowns).chain(self.complaints.iter().cloned()) {
            *counts.entry(broken).or_default() += 1;
        }
        let line = |((round, what), count)| format!("round {round}: {what} ({count}x)");
        counts.into_iter().map(line).collect()
    }

    fn judge(&self, request: &Request) -> Option<String> {
        let conditions = self.rounds[request.round];
        if let Sender::Caller(took) = request.sender
            && took > Duration::from_secs(1) + MARGIN
            && conditions.keeps_time()
        {
            return Some("a call outlasted its timeout".to_owned());
        }
        Some(match (&request.runs[..], &request.replies[..]) {
            ([_, _, ..], _) => "a request ran more than once".to_owned(),
            (_, [_, _, ..]) => "a request got more than one reply".to_owned(),
            (_, [Reply::Wrong]) => "a request got the answer to another".to_owned(),
            ([_], [Reply::Error { code, .. }]) if NOT_RUN.contains(&&**code) => {
                format!("a handler ran, yet its caller was told {code}")
            }
            ([], [Reply::Answer]) => "a request was answered without a run".to_owned(),
            _ if !conditions.is_lossless() => return None,
            ([_], []) => "a request ran, and got no reply".to_owned(),
            ([], []) if self.may_have_no_taker(request) => return None,
            ([], []) => "a planned change lost a request".to_owned(),
            (_, [Reply::Error { .. }]) if request.is_hopeless => return None,
            (_, [Reply::Error { code, .. }])
                if LATE.contains(&&**code) && !conditions.keeps_time() =>
            {
                return None;
            }
            (_, [Reply::Error { code, text }]) => {
                format!("a planned change failed a request with {code} ({text})")
            }
            _ => return None,
        })
    }

    fn judge_shutdown(&self, life: usize) -> Option<(usize, String)> {
        let Life { replica, first_round, shutdown } = self.lives[life];
        let (round, Shutdown { took, in_doubt }) = shutdown?;
        let is_lost_by_it = |request: &&Request| {
            let conditions = self.rounds[request.round];
            let is_excused = conditions.may_lose_confirmed_replies
                || conditions.starvation == Starvation::Halted;
            request.runs.contains(&life) && request.replies.is_empty() && !is_excused
        };
        let lost = self.requests.iter().filter(is_lost_by_it).count();
        let keeps_time = self.rounds[round].keeps_time();
        let was_lossless = self.rounds[first_round..=round].iter().all(|it| it.is_lossless());
        let fault = match in_doubt {
            None if lost > 0 => format!("said Ok, though {lost} replies were lost"),
            Some(count) if lost > count => format!("counted {count}, but {lost} replies were lost"),
            Some(0) => "failed, with no request in doubt".to_owned(),
            Some(_) if was_lossless && keeps_time => {
                "failed, though every change was planned".to_owned()
            }
            _ if took > Duration::from_secs(3) + MARGIN && keeps_time => {
                format!("took {took:?}")
            }
            _ => return None,
        };
        Some((round, format!("the shutdown of replica {replica} {fault}")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// One replica, and one request that ran `runs` times on it.
    fn ledger(may_lose_requests: bool, runs: usize, replies: &[Reply]) -> Ledger {
        let mut ledger = Ledger::default();
        ledger.rounds.push(Conditions { may_lose_requests, ..Conditions::default() });
        let (life, id) = (ledger.begin_life(0), ledger.enter(Sender::Witness, false));
        ledger.requests[id].runs = vec![life; runs];
        ledger.requests[id].replies = replies.to_vec();
        ledger
    }

    fn expired() -> Reply {
        Reply::Error { code: "expired".to_owned(), text: String::new() }
    }

    fn assert_verdict(ledger: &Ledger, expected: Option<&str>) {
        match (&ledger.broken_promises()[..], expected) {
            ([], None) => {}
            ([broken], Some(words)) if broken.contains(words) => {}
            (broken, _) => panic!("expected {expected:?}, and got {broken:?}"),
        }
    }

    #[test]
    fn each_promise_about_a_request_can_be_broken() {
        let answer = || Reply::Answer;
        for (is_harmful, runs, replies, expected) in [
            (false, 1, vec![answer()], None),
            (true, 1, vec![], None),
            (true, 0, vec![expired()], None),
            (true, 2, vec![answer()], Some("ran more than once")),
            (true, 1, vec![answer(), answer()], Some("more than one reply")),
            (true, 1, vec![Reply::Wrong], Some("the answer to another")),
            (true, 1, vec![expired()], Some("was told expired")),
            (true, 0, vec![answer()], Some("without a run")),
            (false, 1, vec![], Some("got no reply")),
            (false, 0, vec![], Some("lost a request")),
            (false, 0, vec![expired()], Some("failed a request")),
        ] {
            assert_verdict(&ledger(is_harmful, runs, &replies), expected);
        }
    }

    #[test]
    fn a_slow_machine_excuses_lateness_and_no_more() {
        for (runs, replies, expected) in [
            (0, vec![expired()], None),
            (1, vec![expired()], Some("was told expired")),
            (0, vec![], Some("lost a request")),
        ] {
            let mut ledger = ledger(false, runs, &replies);
            ledger.rounds[0].starvation = Starvation::Slow;
            assert_verdict(&ledger, expected);
        }
    }

    #[test]
    fn each_promise_about_a_shutdown_can_be_broken() {
        for (is_harmful, replies, in_doubt, seconds, expected) in [
            (true, vec![], Some(1), 3, None),
            (true, vec![], None, 0, Some("said Ok")),
            (true, vec![], Some(0), 0, Some("counted 0")),
            (true, vec![Reply::Answer], Some(0), 0, Some("no request in doubt")),
            (false, vec![Reply::Answer], Some(1), 0, Some("every change was planned")),
            (false, vec![Reply::Answer], None, 4, Some("took 4s")),
        ] {
            let mut ledger = ledger(is_harmful, 1, &replies);
            ledger.end_life(0, Shutdown { took: Duration::from_secs(seconds), in_doubt });
            assert_verdict(&ledger, expected);
        }
    }
}
