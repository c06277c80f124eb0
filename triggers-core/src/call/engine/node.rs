//! How a lookup node runs.

use std::borrow::Cow;
use std::fmt;

use serde_json::Value as Json;
use tokio::time::Instant;

use super::attempt::Attempt;
use super::binding::Record;
use super::outcome::{Degraded, Outcome};
use super::pins::Pins;
use crate::CallErrorKind;
use crate::call::client::hooks::Hooks;
use crate::call::client::target::{Target, Wait};
use crate::call::flow::Source;
use crate::declare::wire::dynamic::{Slot, Values, check_reply, encode_found, encode_request};

/// A lookup node, built once and run for any number of records at a time.
pub struct Node {
    pub(super) id: String,
    pub(super) target: Target,
    pub(super) hooks: Hooks,
    pub(super) params: Vec<(Slot, Source)>,
    pub(super) results: Vec<Slot>,
    /// Each result's name on the record.
    pub(super) merged_names: Vec<String>,
}

impl Node {
    /// Resolves the lookup for `record`, with at most one request. If the port is `ok`, the result
    /// fields are merged into `record`; otherwise it is unchanged.
    ///
    /// `attempt` belongs to this walk of the flow, and `pins` to the whole execution. The future
    /// may be dropped at any time.
    pub async fn run(
        &self,
        record: &mut Record,
        attempt: &mut Attempt,
        pins: &mut Pins,
    ) -> Outcome {
        let pinned = pins.get(&self.id).map(|reply| check_reply(reply.as_bytes(), &self.results));
        let mut ended = None;
        let outcome = match pinned {
            Some(Ok(Some(values))) => {
                self.merge(values, record);
                Outcome::Pinned
            }
            _ => match self.resolve(record, attempt, &mut ended).await {
                Ok(values) => {
                    if let Some(reply) = encode_found(&self.results, &values) {
                        pins.set(&self.id, reply);
                    }
                    self.merge(values, record);
                    Outcome::Found
                }
                Err(outcome) => outcome,
            },
        };
        self.target.count(outcome.metric(), ended.unwrap_or_else(Instant::now));
        outcome
    }

    /// If it gets as far as a call, it notes when that `ended`.
    async fn resolve(
        &self,
        record: &Record,
        attempt: &mut Attempt,
        ended: &mut Option<Instant>,
    ) -> Result<Values, Outcome> {
        // Asked first, so that an open breaker costs no evaluation.
        if self.target.is_open() {
            return Err(Outcome::Degraded(Degraded::BreakerOpen));
        }
        let request = self.request(record).map_err(Outcome::InvalidParams)?;
        let wait = match attempt.remaining() {
            left if left.is_zero() => return Err(Outcome::Degraded(Degraded::BudgetExhausted)),
            left if left >= self.target.limits.timeout() => Wait::Timeout,
            left => Wait::RestOfBudget(left),
        };
        let read = |reply: &[u8]| check_reply(reply, &self.results);
        let called = self.target.call(Ok(request), &self.hooks, wait, read).await;
        attempt.spent += called.waited;
        *ended = Some(called.ended);
        match (called.result, wait) {
            (Ok(Some(values)), _) => Ok(values),
            (Ok(None), _) => Err(Outcome::NotFound),
            (Err(error), Wait::RestOfBudget(_)) if error.kind() == CallErrorKind::Timeout => {
                Err(Outcome::Degraded(Degraded::BudgetExhausted))
            }
            (Err(error), _) => Err(Outcome::of_error(error)),
        }
    }

    fn request(&self, record: &Record) -> Result<Vec<u8>, String> {
        encode_request(self.params.iter().map(|(slot, source)| {
            let value = match source {
                Source::Field(name) => Cow::Borrowed(record.get(name).unwrap_or(&Json::Null)),
                Source::Expression(program) => match program.evaluate(record) {
                    Ok(value) => Cow::Owned(value),
                    Err(error) => return Err(expression_fault(&slot.name, error.reason())),
                },
            };
            Ok((slot, value))
        }))
    }

    fn merge(&self, values: Values, record: &mut Record) {
        for (name, value) in self.merged_names.iter().zip(values) {
            match value {
                Some(value) => record.insert(name.clone(), value),
                None => record.remove(name),
            };
        }
    }
}

pub(super) fn expression_fault(param: &str, fault: &str) -> String {
    format!("the expression for param {param:?} {fault}")
}

impl fmt::Debug for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Node").field("id", &self.id).finish_non_exhaustive()
    }
}
