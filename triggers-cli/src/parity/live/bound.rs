//! The two sides of the one-second bound on a handler.
//!
//! A busy machine can stall a service for longer than the margin on either side. A stall makes a
//! reply late, and never early. So one error that comes too soon fails the service, a reply that
//! comes late counts for nothing, and anything else must happen three times.

use std::time::{Duration, Instant};

use anyhow::Result;
use serde_json::json;

use super::cases::are_same;
use super::lookups::SLEEP;
use super::reply::Kind;
use super::service::{Response, Service};
use super::verdict::{Case, Verdict};
use crate::parity::section::Section;

const RULE: &str = "Every SDK gives a handler one second.";
const WITHIN: Case = Case::settled("within_the_bound", Section::Limits, RULE);
const PAST: Case = Case::settled("past_the_bound", Section::Limits, RULE);

const SHORT_MS: u64 = 900;
const LONG_MS: u64 = 1100;
/// A little under the bound, for a service whose clock is coarse.
const TOO_SOON: Duration = Duration::from_millis(950);
const LATE: Duration = Duration::from_millis(1300);
/// A service may stay silent at the bound, so a try can take this long.
const PATIENCE: Duration = Duration::from_millis(1800);
const TRIES: usize = 6;
const TIMES_TO_FAIL: usize = 3;

/// Its requests go in turn, so that a service that answers one at a time is not held up.
pub struct Sleeper<'a> {
    service: &'a Service<'a>,
    /// Tells of an error that came too soon, on either side.
    cut_short: Option<String>,
}

impl<'a> Sleeper<'a> {
    pub fn new(service: &'a Service<'a>) -> Self {
        Self { service, cut_short: None }
    }

    /// Tries the other side too, which can still overturn a pass on this one.
    pub async fn finish(mut self, within: Verdict) -> Result<[(Case, Verdict); 2]> {
        let past = self.past().await?;
        Ok([(WITHIN, self.cut_short.map_or(within, Verdict::Fail)), (PAST, past)])
    }

    pub async fn within(&mut self) -> Result<Verdict> {
        let (expected, mut silences) = (json!({ "ms": SHORT_MS }), 0);
        for _ in 0..TRIES {
            match self.sleep(SHORT_MS).await?.0 {
                Response::NoResponder => return Ok(Verdict::Unserved(SLEEP)),
                Response::Reply(Kind::Answer(fields), _) if are_same(&expected, &fields) => {
                    return Ok(Verdict::Pass);
                }
                Response::Reply(Kind::Error, _) if self.cut_short.is_some() => break,
                Response::Reply(Kind::Error, _) => {}
                Response::Silence => silences += 1,
                other => {
                    return Ok(fail(SHORT_MS, &format!("should get {expected}, and got {other}")));
                }
            }
            if silences == TIMES_TO_FAIL {
                return Ok(fail(SHORT_MS, &format!("got no reply, {silences} times")));
            }
        }
        Ok(too_busy())
    }

    async fn past(&mut self) -> Result<Verdict> {
        let mut answers = 0;
        for _ in 0..TRIES {
            let (response, waited) = self.sleep(LONG_MS).await?;
            match response {
                Response::NoResponder => return Ok(Verdict::Unserved(SLEEP)),
                Response::Reply(Kind::Answer(_) | Kind::Error, _) if waited > LATE => {}
                Response::Reply(Kind::Answer(_), _) => answers += 1,
                // The contract bounds the handler, and does not say that the service then replies.
                Response::Reply(Kind::Error, _) | Response::Silence => return Ok(Verdict::Pass),
                other => {
                    return Ok(fail(
                        LONG_MS,
                        &format!("should get an error or no reply, and got {other}"),
                    ));
                }
            }
            if answers == TIMES_TO_FAIL {
                return Ok(fail(LONG_MS, &format!("was answered, {answers} times")));
            }
        }
        Ok(too_busy())
    }

    async fn sleep(&mut self, ms: u64) -> Result<(Response, Duration)> {
        let (request, start) = (json!({"params": {"ms": ms}}).to_string(), Instant::now());
        let response = self.service.send(SLEEP, &request, PATIENCE).await?;
        let waited = start.elapsed();
        if matches!(response, Response::Reply(Kind::Error, _)) && waited < TOO_SOON {
            let waited = waited.as_millis();
            self.cut_short =
                Some(format!("a sleep of {ms} ms got {response} after only {waited} ms"));
        }
        Ok((response, waited))
    }
}

fn fail(ms: u64, what_happened: &str) -> Verdict {
    Verdict::Fail(format!("a sleep of {ms} ms {what_happened}"))
}

fn too_busy() -> Verdict {
    Verdict::Unsure(
        "its replies came too late to show the bound; run it on a less busy machine".to_owned(),
    )
}
