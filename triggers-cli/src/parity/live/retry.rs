//! Whether a responder runs a failed handler again.

use anyhow::Result;
use serde_json::json;

use super::lookups::FAILS_ONCE;
use super::reply::Kind;
use super::service::{Response, Service};
use super::verdict::{Case, Verdict};
use crate::parity::section::Section;

pub const CASE: Case = Case::settled(
    "no_retry",
    Section::Transport,
    "Nothing runs a lookup again but the flow, and a handler may have written.",
);

/// Each replica keeps its own count, and so each fails once.
const MOST_REPLICAS: usize = 16;

/// A handler that has been made to fail.
pub struct Failed {
    id: String,
    first: Response,
}

impl Failed {
    pub async fn cause(service: &Service<'_>) -> Result<Self> {
        let id = service.client.new_inbox();
        Ok(Self { first: service.call(FAILS_ONCE, json!({ "id": id })).await?, id })
    }

    /// Ask as late as possible, since a responder may also run the handler after it has replied.
    pub async fn judge(self, service: &Service<'_>) -> Result<Verdict> {
        match &self.first {
            Response::NoResponder => return Ok(Verdict::Unserved(FAILS_ONCE)),
            Response::Reply(Kind::Answer(_), reply) => {
                let why = format!(
                    "a handler that fails on its first run was run again, and answered {reply}"
                );
                return Ok(Verdict::Fail(why));
            }
            _ => {}
        }
        for _ in 0..MOST_REPLICAS {
            match service.call(FAILS_ONCE, json!({ "id": self.id })).await? {
                Response::Reply(Kind::Answer(fields), _) if fields["runs"] == 2.0 => {
                    return Ok(Verdict::Pass);
                }
                Response::Reply(Kind::Answer(_), reply) => {
                    let why = format!(
                        "two requests should run the handler twice, and the second got {reply}"
                    );
                    return Ok(Verdict::Fail(why));
                }
                Response::Reply(..) => {}
                Response::Silence | Response::NoResponder => break,
            }
        }
        Ok(Verdict::Unsure(format!(
            "{} did not answer a second request with one `id`",
            FAILS_ONCE.name
        )))
    }
}
