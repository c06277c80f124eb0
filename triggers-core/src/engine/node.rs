//! One lookup node: how it is built, and how it runs.

use std::borrow::Cow;
use std::fmt;
use std::sync::{Arc, Mutex};

use serde_json::Value as Json;
use tokio::time::{Instant, timeout_at};

use super::breaker::Breaker;
use super::limits::{Attempt, Limits};
use super::meters::Meters;
use super::outcome::{Degraded, Outcome};
use super::pins::Pins;
use super::transport::{Target, Transport, lock};
use crate::binding::expression::Expression;
use crate::binding::{self, Binding, Record};
use crate::manifest::{self, BuildError, Declaration, Field, Violation};
use crate::wire::dynamic::{self as caller, Slot};
use crate::CallError;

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
    transport: Arc<Transport>,
    breaker: Arc<Mutex<Breaker>>,
    limits: Limits,
    meters: Meters,
}

enum Source {
    Field(String),
    Constant(Json),
    Expression(Expression),
}

impl Node {
    pub(super) fn new(
        spec: NodeSpec<'_>,
        transport: Arc<Transport>,
        limits: Limits,
    ) -> Result<Self, BuildError> {
        let NodeSpec { id, service, declaration, lookup_ref, .. } = spec;
        let mut problems = declaration.violations();
        problems.extend(manifest::bad_name("service", service));
        problems.extend(binding::bad_lookup_ref(lookup_ref));
        let params = bind(&spec, &mut problems);
        if !problems.is_empty() {
            return Err(BuildError::new("node", id, problems));
        }
        let results: Vec<_> = declaration.result_fields.iter().filter_map(slot).collect();
        let target = Target::new(service, &declaration.name);
        let node = Self {
            id: id.to_owned(),
            params,
            merged_names: results
                .iter()
                .map(|slot| binding::merged_name(lookup_ref, &slot.name))
                .collect(),
            results,
            breaker: transport.breaker(&target),
            meters: Meters::new(service, &declaration.name),
            target,
            transport,
            limits,
        };
        node.meters.breaker.set(lock(&node.breaker).level());
        Ok(node)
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
        self.meters.count(&outcome);
        outcome
    }

    async fn resolve(
        &self,
        record: &Record,
        attempt: &mut Attempt,
    ) -> Result<Vec<Option<Json>>, Outcome> {
        let start = Instant::now();
        // Asked before the params are evaluated, but a probe is spent only on a request that is sent.
        if lock(&self.breaker).refuses(start, &self.limits) {
            return Err(Outcome::Degraded(Degraded::BreakerOpen));
        }
        let request = self.request(record).map_err(Outcome::InvalidParams)?;
        let wait = attempt.remaining().min(self.limits.timeout());
        if wait.is_zero() {
            return Err(Outcome::Degraded(Degraded::BudgetExhausted));
        }
        let permit = self
            .with_breaker(|breaker| breaker.admit(start, &self.limits))
            .ok_or(Outcome::Degraded(Degraded::BreakerOpen))?;

        let result =
            match timeout_at(start + wait, self.transport.request(&self.target, request)).await {
                Ok(Some(reply)) => match caller::check_reply(&reply, &self.results) {
                    Ok(Some(values)) => Ok(values),
                    Ok(None) => Err(Outcome::NotFound),
                    Err(CallError::Service(text)) => Err(Outcome::Error(text)),
                    Err(fault) => Err(Outcome::MalformedReply(fault.to_string())),
                },
                Ok(None) => Err(Outcome::Degraded(Degraded::NoResponder)),
                // Cut short by earlier lookups, which is not this service's fault.
                Err(_) if wait < self.limits.timeout() && !attempt.spent.is_zero() => {
                    Err(Outcome::Degraded(Degraded::BudgetExhausted))
                }
                Err(_) => Err(Outcome::Degraded(Degraded::Timeout)),
            };

        let end = Instant::now();
        attempt.spent += end - start;
        self.meters.duration.record(end - start);
        if let Some(succeeded) = result.as_ref().map_or_else(Outcome::health, |_| Some(true)) {
            self.with_breaker(|breaker| breaker.record(permit, succeeded, end, &self.limits));
        }
        result
    }

    fn with_breaker<T>(&self, step: impl FnOnce(&mut Breaker) -> T) -> T {
        let mut breaker = lock(&self.breaker);
        let (before, result) = (breaker.level(), step(&mut breaker));
        if breaker.level() != before {
            self.meters.breaker.set(breaker.level());
            let (service, lookup) = (&*self.target.service, &*self.target.lookup);
            match (before, breaker.level()) {
                (0, _) => tracing::warn!(service, lookup, "the breaker has opened"),
                (_, 0) => tracing::info!(service, lookup, "the breaker has closed"),
                _ => {}
            }
        }
        result
    }

    fn request(&self, record: &Record) -> Result<Vec<u8>, String> {
        let body = caller::encode_request(self.params.iter().map(|(slot, source)| {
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
        }))?;
        match self.transport.max_request() {
            limit if body.len() > limit => {
                Err(format!("the request is {} bytes, and the server takes {limit}", body.len()))
            }
            _ => Ok(body),
        }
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
