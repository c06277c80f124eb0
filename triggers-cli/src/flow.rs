//! `triggers flow`.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use serde_json::Value;
use triggers_core::Manifest;
use triggers_core::flow::{self, Flow, Offer, did_you_mean};
use triggers_core::manifest::is_key;

use crate::files::{self, Document, Source};
use crate::report::{Finding, Report, Severity, counted};

/// Check flows before release, and list the fields that a node may bind
#[derive(clap::Subcommand)]
pub enum Command {
    /// Report everything that would block a release
    #[command(
        after_help = "Example:\n  triggers flow check flows/ --manifest players.json --manifest \
            prizes.json"
    )]
    Check {
        /// A YAML or JSON file, or a folder of them
        #[arg(value_name = "FLOW", required = true)]
        flows: Vec<PathBuf>,
        #[command(flatten)]
        manifests: Manifests,
    },
    /// List the fields that a node may bind, with their types, origins and values
    #[command(
        after_help = "Example:\n  triggers flow fields login.yaml notify --manifest players.json"
    )]
    Fields {
        /// A YAML or JSON file
        flow: PathBuf,
        /// A node's id
        node: String,
        #[command(flatten)]
        manifests: Manifests,
    },
}

#[derive(clap::Args)]
pub struct Manifests {
    /// The manifest of a service that the flows call; give one for each. Write SERVICE=FILE for
    /// one that does not name its service
    #[arg(long = "manifest", value_name = "FILE")]
    paths: Vec<PathBuf>,
}

impl Manifests {
    pub fn read(&self) -> Result<Vec<Manifest>> {
        files::manifests(&self.paths, None)
    }
}

impl Command {
    pub fn run(self) -> Result<Report> {
        match self {
            Self::Check { flows, manifests } => check(&flows, &manifests.read()?),
            Self::Fields { flow, node, manifests } => {
                fields(&FlowFile::parse(Source::read(&flow)?)?, &node, &manifests.read()?)
            }
        }
    }
}

pub struct FlowFile {
    pub source: Source,
    pub flow: Flow,
}

impl FlowFile {
    /// The flow at `path`, or each in that folder, where manifests may lie beside them.
    pub fn all_at(path: &Path) -> Vec<Result<Self>> {
        if !path.is_dir() {
            return vec![Source::read(path).and_then(Self::parse)];
        }
        let listed = match files::list(path, &["yaml", "yml", "json"]) {
            Ok(listed) => listed,
            Err(error) => return vec![Err(error)],
        };
        let mut flows = Vec::new();
        for (_, path) in listed {
            match Source::read(&path) {
                Ok(source) if is_only_a_manifest(&source) => {}
                source => flows.push(source.and_then(Self::parse)),
            }
        }
        if flows.is_empty() {
            let folder = path.display();
            flows.push(Err(anyhow!(
                "the folder {folder} has no flow: no .yaml, .yml or .json file"
            )));
        }
        flows
    }

    fn parse(source: Source) -> Result<Self> {
        match Flow::parse(&source.text) {
            Ok(flow) => Ok(Self { source, flow }),
            Err(error) => Err(Finding::failure(error.message)
                .at(source.locate(error.span.unwrap_or_default()))
                .into()),
        }
    }

    fn finding(&self, found: flow::Finding) -> Finding {
        // A list or a map has a place and no length.
        let location =
            self.source.locate(found.span.start..found.span.end.max(found.span.start + 1));
        let finding = Finding::new(found.severity, found.code, found.message)
            .at(location)
            .with("node", found.node);
        found.help.into_iter().fold(finding, Finding::help)
    }
}

/// Whether it has a key that only a manifest has, and none that a flow has.
fn is_only_a_manifest(source: &Source) -> bool {
    let Ok(Document { json: Value::Object(top), .. }) = Document::parse(source) else {
        return false;
    };
    let has = |wanted: &str| top.keys().any(|key| is_key(key, wanted));
    (has("runtime_lookups") || has("supports_nodes")) && !has("nodes") && !has("edges")
}

fn check(paths: &[PathBuf], manifests: &[Manifest]) -> Result<Report> {
    let (mut report, mut checked) = (Report::default(), 0);
    for file in paths.iter().flat_map(|path| FlowFile::all_at(path)) {
        checked += usize::from(file.is_ok());
        match file {
            Ok(file) => report.findings.extend(
                file.flow
                    .analyze(manifests)
                    .findings()
                    .into_iter()
                    .map(|found| file.finding(found)),
            ),
            Err(failure) => report.findings.push(failure.into()),
        }
    }
    let (errors, warnings) = (report.count(Severity::Error), report.count(Severity::Warning));
    let verdict = if errors == 0 { "ready to release" } else { "release is blocked" };
    report.summary = format!(
        "{verdict}: {} checked, {}, {}",
        counted(checked, "flow"),
        counted(errors, "error"),
        counted(warnings, "warning")
    );
    Ok(report)
}

fn fields(file: &FlowFile, node: &str, manifests: &[Manifest]) -> Result<Report> {
    let analysis = file.flow.analyze(manifests);
    // A flow that is being written has other faults, which do not bear on the list.
    let hides_fields = |found: &flow::Finding| {
        [
            "lookup_unknown",
            "flow_invalid",
            "flow_too_large",
            "key_unknown",
            "node_unknown",
            "node_unreachable",
            "node_id_duplicate",
        ]
        .contains(&found.code)
    };
    let caveats: Vec<_> = analysis.findings().into_iter().filter(hides_fields).collect();
    let Some(offers) = analysis.fields(node) else {
        let help = did_you_mean(node, analysis.node_ids())
            .or_else(|| {
                let unread = caveats.iter().find(|found| found.code == "flow_invalid")?;
                Some(format!("part of it cannot be read: {}; run `flow check`", unread.message))
            })
            .unwrap_or_else(|| "give the `id` of one of its nodes".to_owned());
        bail!(
            Finding::failure(format!("{} has no node with the id {node:?}", file.source.name))
                .help(help)
        );
    };
    let mut report = Report::default();
    let details: Vec<_> = offers.iter().map(values_and_format).collect();
    let columns = if details.iter().all(String::is_empty) { 3 } else { 4 };
    report.row(["field", "type", "from", "values"].into_iter().take(columns));
    for (offer, details) in offers.iter().zip(&details) {
        let ty = format!("{}{}", offer.ty, if offer.optional { ", optional" } else { "" });
        report.row([offer.name, &ty, &offer.origins.join(", "), details].into_iter().take(columns));
    }
    report.set("fields", offers);
    report.findings.extend(caveats.into_iter().map(|found| {
        let mut finding = file.finding(found);
        finding.severity = Severity::Warning;
        finding.help("until this is fixed, the list may be wrong")
    }));
    Ok(report)
}

fn values_and_format(offer: &Offer<'_>) -> String {
    let mut parts: Vec<_> = offer.values.iter().map(Value::to_string).collect();
    parts.extend(offer.open.then(|| "and others".to_owned()));
    parts.extend(offer.format.map(|format| format!("in the format {format}")));
    parts.join(", ")
}
