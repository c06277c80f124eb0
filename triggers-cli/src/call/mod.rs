//! `triggers call`.

mod repeat;
mod values;

use std::num::NonZeroU32;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use serde_json::json;
use triggers_core::Manifest;
use triggers_core::engine::{Binding, Engine, Limits, Node, NodeSpec, Outcome, Pins, Port, Record};
use triggers_core::flow::did_you_mean;
use triggers_core::manifest::Declaration;

use crate::connection::{Connection, block_on};
use crate::files;
use crate::report::{Finding, Report};

/// Call a lookup as a flow's node does. A lookup may write, and this call is real
#[derive(clap::Args)]
#[command(after_help = "\
The TRIGGERS_LOOKUP_* variables apply, as they do in an engine.

Examples:
  triggers call players presence player_id=ada tenant_id=eu --manifest players.json
  triggers call players presence player_id=ada tenant_id=eu --manifest players.json --repeat 1000")]
pub struct Call {
    /// The service that answers
    service: String,
    /// The lookup's name
    lookup: String,
    /// A param. The manifest gives its type, so `id=007` stays text if `id` is a string
    #[arg(value_name = "NAME=VALUE")]
    params: Vec<String>,
    /// The service's manifest
    #[arg(long, value_name = "FILE", required = true)]
    manifest: Vec<PathBuf>,
    /// The prefix of the merged fields [default: the lookup's name]
    #[arg(long, value_name = "NAME")]
    lookup_ref: Option<String>,
    /// Call N times in turn, and time the handler. A lookup that writes does so N times
    #[arg(long, value_name = "N")]
    repeat: Option<NonZeroU32>,
    #[command(flatten)]
    connection: Connection,
}

/// A connected node, and the record that it runs on.
struct Caller {
    engine: Engine,
    node: Node,
    params: Record,
}

impl Call {
    pub fn run(self) -> Result<Report> {
        let limits = Limits::from_env()?;
        let manifests = files::manifests(&self.manifest, Some(&self.service))?;
        let declaration = self.declaration(&manifests)?;
        block_on(async {
            let Some(calls) = self.repeat else {
                return Ok(once(&self.connect(declaration, limits).await?, limits).await);
            };
            let caller = self.connect(declaration, repeat::patient_limits()?).await?;
            Ok(repeat::run(&caller, calls, limits).await)
        })
    }

    fn declaration<'a>(&self, manifests: &'a [Manifest]) -> Result<&'a Declaration> {
        let Self { service, lookup, .. } = self;
        let Some(manifest) = manifests.iter().find(|manifest| manifest.service == *service) else {
            let services = manifests.iter().map(|manifest| &*manifest.service);
            bail!(unknown(
                format!("no manifest is given for service {service:?}"),
                service,
                services
            ));
        };
        let lookups = manifest.runtime_lookups.iter().map(|lookup| &*lookup.name);
        manifest.lookup(lookup).ok_or_else(|| {
            unknown(
                format!("service {service:?} does not declare a lookup named {lookup:?}"),
                lookup,
                lookups,
            )
            .into()
        })
    }

    async fn connect(&self, declaration: &Declaration, limits: Limits) -> Result<Caller> {
        let params = values::parse(&self.params, declaration)?;
        let engine =
            Engine::connect(&self.connection.servers, self.connection.options().await?, limits)
                .await?;
        let prefix = if self.lookup.starts_with(char::is_alphabetic) { "" } else { "lookup_" };
        let lookup_ref = &self
            .lookup_ref
            .clone()
            .unwrap_or_else(|| format!("{prefix}{}", self.lookup.replace('-', "_")));
        let bindings: Vec<_> = declaration
            .params
            .iter()
            .map(|param| (&*param.name, Binding::field(values::field(&param.name))))
            .collect();
        let node = engine.node(NodeSpec {
            id: &self.lookup,
            service: &self.service,
            declaration,
            lookup_ref,
            params: &bindings,
        });
        let node = node.map_err(|error| {
            let mut failure = Finding::failure("this lookup cannot be called");
            failure.help.extend(error.problems().iter().map(|problem| problem.message.clone()));
            failure
        })?;
        Ok(Caller { engine, node, params })
    }
}

fn unknown<'a>(
    message: String,
    written: &str,
    known: impl Iterator<Item = &'a str> + Clone,
) -> Finding {
    let listed = || match known.clone().take(20).collect::<Vec<_>>().join(", ") {
        names if names.is_empty() => "it has none".to_owned(),
        names => format!("use one of: {names}"),
    };
    Finding::failure(message).help(did_you_mean(written, known.clone()).unwrap_or_else(listed))
}

impl Caller {
    /// The outcome, the merged fields and the time taken.
    async fn call(&self) -> (Outcome, Record, Duration) {
        let (mut record, start) = (self.params.clone(), Instant::now());
        let outcome =
            self.node.run(&mut record, &mut self.engine.attempt(), &mut Pins::default()).await;
        let latency = start.elapsed();
        record.retain(|name, _| !self.params.contains_key(name));
        (outcome, record, latency)
    }
}

async fn once(caller: &Caller, limits: Limits) -> Report {
    let (outcome, fields, latency) = caller.call().await;
    let mut report = Report::default();
    report.row(["port", if outcome.port() == Port::Ok { "ok" } else { "failed" }]);
    for (name, value) in &fields {
        report.row(["field", &format!("{name} = {value}")]);
    }
    if outcome.port() == Port::Failed {
        let finding = failed(&outcome, "");
        report.row(["reason", finding.code]);
        report.findings.push(finding);
    }
    report.row([
        "latency",
        &format!("{:.2} ms of the {} ms timeout", millis(latency), millis(timeout(limits))),
    ]);
    let data = [
        ("port", json!(outcome.port())),
        ("result", json!(outcome.label())),
        ("fields", json!(fields)),
        ("event", json!(outcome.event())),
    ];
    data.into_iter().for_each(|(key, value)| report.set(key, value));
    report.set("latency_ms", millis(latency));
    report.set("timeout_ms", timeout(limits).as_millis());
    report
}

/// `share` starts the message, as in "3 of 200 calls left by `failed`: ".
fn failed(outcome: &Outcome, share: &str) -> Finding {
    let label = if matches!(outcome, Outcome::Error(_)) { "error_reply" } else { outcome.label() };
    Finding::error(outcome.event().degraded.map_or(label, Into::into), format!("{share}{outcome}"))
}

/// What the first call of an attempt is given.
fn timeout(limits: Limits) -> Duration {
    limits.timeout().min(limits.attempt_budget())
}

fn millis(duration: Duration) -> f64 {
    duration.as_micros() as f64 / 1000.0
}
