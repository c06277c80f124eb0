//! One lookup node: how it is built, and how it runs.

use std::borrow::Cow;
use std::fmt;

use serde_json::Value as Json;

use super::attempt::Attempt;
use super::outcome::{Degraded, Outcome};
use super::pins::Pins;
use crate::CallError;
use crate::binding::expression::Expression;
use crate::binding::{self, Binding, Record};
use crate::client::Client;
use crate::client::target::{Called, Target, Wait};
use crate::manifest::{self, BuildError, Declaration, Field, Violation};
use crate::wire::dynamic::{self as caller, Slot};

/// What a flow says about one lookup node.
#[derive(Clone, Copy, Debug)]
pub struct NodeSpec<'a> {
    /// The node's id in its flow. Pins are kept under it.
    pub id: &'a str,
    /// The service that answers.
    pub service: &'a str,
    /// The declaration that the flow was released against.
    pub declaration: &'a Declaration,
    /// Results are merged as `<lookup_ref>_<field>`.
    pub lookup_ref: &'a str,
    /// One binding for each declared param.
    pub params: &'a [(&'a str, Binding)],
}

/// A lookup node, built once and run for any number of records at a time.
pub struct Node {
    id: String,
    target: Target,
    params: Vec<(Slot, Source)>,
    results: Vec<Slot>,
    /// Each result's name on the record.
    merged_names: Vec<String>,
}

enum Source {
    Field(String),
    Constant(Json),
    Expression(Expression),
}

impl Node {
    pub(super) fn new(spec: NodeSpec<'_>, client: &Client) -> Result<Self, BuildError> {
        let NodeSpec { id, service, declaration, lookup_ref, .. } = spec;
        let mut problems = declaration.violations();
        problems.extend(manifest::bad_name("service", service));
        problems.extend(binding::bad_lookup_ref(lookup_ref));
        let params = bind(&spec, &mut problems);
        if !problems.is_empty() {
            return Err(BuildError::new("node", id, problems));
        }
        let results: Vec<_> = declaration.result_fields.iter().filter_map(slot).collect();
        Ok(Self {
            id: id.to_owned(),
            params,
            merged_names: results
                .iter()
                .map(|slot| binding::merged_name(lookup_ref, &slot.name))
                .collect(),
            results,
            target: Target::new(service, &declaration.name, &client.transport, client.limits),
        })
    }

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
        let pinned =
            pins.get(&self.id).map(|reply| caller::check_reply(reply.as_bytes(), &self.results));
        let outcome = match pinned {
            Some(Ok(Some(values))) => {
                self.merge(values, record);
                Outcome::Pinned
            }
            _ => match self.resolve(record, attempt).await {
                Ok(values) => {
                    if let Some(reply) = caller::encode_found(&self.results, &values) {
                        pins.set(&self.id, reply);
                    }
                    self.merge(values, record);
                    Outcome::Found
                }
                Err(outcome) => outcome,
            },
        };
        self.target.count(outcome.metric());
        outcome
    }

    async fn resolve(
        &self,
        record: &Record,
        attempt: &mut Attempt,
    ) -> Result<Vec<Option<Json>>, Outcome> {
        // Asked first, so that an open breaker costs no evaluation.
        if self.target.is_open() {
            return Err(Outcome::Degraded(Degraded::BreakerOpen));
        }
        let request = self.request(record).map_err(Outcome::InvalidParams)?;
        let wait = match attempt.remaining() {
            left if left.is_zero() => return Err(Outcome::Degraded(Degraded::BudgetExhausted)),
            left if left >= self.target.limits.timeout() => Wait::Timeout,
            left if attempt.spent.is_zero() => Wait::WholeBudget(left),
            left => Wait::RestOfBudget(left),
        };
        let read = |reply: &[u8]| caller::check_reply(reply, &self.results);
        let Called { result, waited } = self.target.call(request, wait, read).await;
        attempt.spent += waited;
        match (result, wait) {
            (Ok(Some(values)), _) => Ok(values),
            (Ok(None), _) => Err(Outcome::NotFound),
            (Err(CallError::Timeout), Wait::RestOfBudget(_)) => {
                Err(Outcome::Degraded(Degraded::BudgetExhausted))
            }
            (Err(error), _) => Err(Outcome::of_error(error)),
        }
    }

    fn request(&self, record: &Record) -> Result<Vec<u8>, String> {
        caller::encode_request(self.params.iter().map(|(slot, source)| {
            let value = match source {
                Source::Field(name) => Cow::Borrowed(record.get(name).unwrap_or(&Json::Null)),
                Source::Constant(value) => Cow::Borrowed(value),
                Source::Expression(expression) => Cow::Owned(
                    expression
                        .evaluate(record)
                        .map_err(|fault| expression_fault(&slot.name, fault))?,
                ),
            };
            Ok((slot, value))
        }))
    }

    fn merge(&self, values: Vec<Option<Json>>, record: &mut Record) {
        for (name, value) in self.merged_names.iter().zip(values) {
            match value {
                Some(value) => record.insert(name.clone(), value),
                None => record.remove(name),
            };
        }
    }
}

fn slot(field: &Field) -> Option<Slot> {
    Some(Slot { name: field.name.clone(), ty: field.ty.scalar()?, required: field.required })
}

fn expression_fault(param: &str, fault: &str) -> String {
    format!("the expression for param {param:?} {fault}")
}

/// Pairs each declared param with its binding.
fn bind(spec: &NodeSpec<'_>, problems: &mut Vec<Violation>) -> Vec<(Slot, Source)> {
    let declared = &spec.declaration.params;
    let undeclared =
        spec.params.iter().filter(|(name, _)| !declared.iter().any(|param| param.name == *name));
    problems.extend(undeclared.map(|(name, _)| binding::param_undeclared(spec.declaration, name)));

    let source = |name: &str| match spec
        .params
        .iter()
        .filter(|(bound, _)| *bound == name)
        .collect::<Vec<_>>()[..]
    {
        [] => Err(binding::param_missing(spec.declaration, name)),
        [(_, Binding::Field(field))] => Ok(Source::Field(field.clone())),
        [(_, Binding::Cel(text))] => {
            let expression = Expression::compile(text).map_err(|fault| Violation {
                code: "expression_invalid",
                message: expression_fault(name, &fault),
            })?;
            let constant = expression
                .fields
                .is_empty()
                .then(|| expression.evaluate(&Record::new()).ok())
                .flatten();
            Ok(constant.map_or(Source::Expression(expression), Source::Constant))
        }
        _ => Err(Violation {
            code: "lookup_param_repeated",
            message: format!("param {name:?} is bound twice; keep one binding"),
        }),
    };
    declared
        .iter()
        .filter_map(|param| {
            source(&param.name).map_err(|problem| problems.push(problem)).ok().zip(slot(param))
        })
        .map(|(source, slot)| (slot, source))
        .collect()
}

impl fmt::Debug for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Node").field("id", &self.id).finish_non_exhaustive()
    }
}
