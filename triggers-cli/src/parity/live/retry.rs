//! Whether a responder runs a failed handler again.

use std::time::Duration;

use anyhow::Result;
use serde_json::json;

use super::lookups::FAILS_ONCE;
use super::reply::Kind;
use super::service::{Response, Service};
use super::verdict::{Case, Verdict};
use crate::parity::section::Section;

const RULE: &str = "Nothing but the flow runs a lookup again, and a handler may have written.";
pub const AFTER_AN_ERROR: Case = Case::settled("no_retry", Section::Transport, RULE);
pub const AFTER_THE_BOUND: Case = Case::settled("no_retry_at_the_bound", Section::Transport, RULE);

/// A first run that sleeps this long is ended by the bound.
pub const OVERRUN_MS: u64 = 1500;
/// A service may stay silent at the bound. A later answer still shows in the count of runs.
const PATIENCE: Duration = Duration::from_secs(2);
/// Each replica keeps its own count, and so each fails once.
const MOST_REPLICAS: usize = 16;

/// A handler that has been made to fail.
pub struct Failed {
    id: String,
    first: Response,
}

impl Failed {
    /// The handler sleeps for `ms` before it fails.
    pub async fn cause(service: &Service<'_>, ms: u64) -> Result<Self> {
        let id = service.client.new_inbox();
        let request = json!({"params": {"id": id, "ms": ms}}).to_string();
        Ok(Self { first: service.send(FAILS_ONCE, &request, PATIENCE).await?, id })
    }

    /// Ask as late as possible, since a responder may also run the handler after it has replied.
    pub async fn judge(self, service: &Service<'_>) -> Result<Verdict> {
        match &self.first {
            Response::NoResponder => return Ok(Verdict::Unserved(FAILS_ONCE)),
            Response::Reply(Kind::Answer(_), reply) => {
                let why =
                    format!("a handler whose first run fails was run again, and gave {reply}");
                return Ok(Verdict::Fail(why));
            }
            _ => {}
        }
        for _ in 0..MOST_REPLICAS {
            match service.call(FAILS_ONCE, json!({"id": self.id, "ms": 0})).await? {
                Response::Reply(Kind::Answer(fields), _) if fields["runs"] == 2.0 => {
                    return Ok(Verdict::Pass);
                }
                Response::Reply(Kind::Answer(_), reply) => {
                    let why =
                        format!("two requests should make two runs, and the second got {reply}");
                    return Ok(Verdict::Fail(why));
                }
                Response::Reply(..) => {}
                Response::Silence | Response::NoResponder => break,
            }
        }
        let why = format!("{} did not answer a second request with one `id`", FAILS_ONCE.name);
        Ok(Verdict::Unsure(why))
    }
}
