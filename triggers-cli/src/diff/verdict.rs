//! From changes to findings, less those that are acknowledged, and what they add up to.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use anyhow::Result;

use super::change::digest;
use super::rules::{Class, Release, Rule};
use crate::files::Source;
use crate::report::{Finding, Location, Report, Severity, counted};

/// A change, with its place in a file.
pub struct Judged {
    pub rule: Rule,
    pub place: String,
    pub message: String,
    pub location: Option<Location>,
}

#[derive(clap::Args, Default)]
pub struct Acknowledged {
    /// Let one intended break pass, by the id that its finding shows
    #[arg(long = "acknowledge", value_name = "ID")]
    ids: Vec<String>,
    /// A file of such ids, one a line; a line that starts with `#` is a comment
    #[arg(long = "acknowledge-file", value_name = "FILE")]
    file: Option<PathBuf>,
}

impl Acknowledged {
    fn read(&self) -> Result<BTreeSet<String>> {
        let file = self.file.as_deref().map(Source::read).transpose()?;
        let lines = file
            .iter()
            .flat_map(|file| file.text.lines())
            .map(str::trim)
            .filter(|line| !line.is_empty() && !line.starts_with('#'));
        Ok(lines.map(str::to_owned).chain(self.ids.clone()).collect())
    }
}

/// `version` is the number of the schema folder that the old side is in.
pub fn report(changes: Vec<Judged>, acknowledged: &Acknowledged, version: u32) -> Result<Report> {
    let (ids, mut report) = (acknowledged.read()?, Report::default());
    let mut unused = ids.clone();
    let release = changes.iter().map(|change| change.rule.release).max().unwrap_or(Release::None);
    let count = |class| changes.iter().filter(|change| change.rule.class == class).count();
    let (breaking, others) = (count(Class::Breaking), changes.len() - count(Class::Breaking));

    for (id, Judged { rule, place, message, location }) in ids_of(&changes).into_iter().zip(changes)
    {
        let is_acknowledged = ids.contains(&id);
        unused.remove(&id);
        let finding = match rule.class {
            Class::Compatible => Finding::new(Severity::Info, rule.code, message)
                .help(format!("compatible: {}", rule.action)),
            _ if is_acknowledged => Finding::new(Severity::Info, rule.code, message)
                .help(format!("acknowledged: {}", rule.action)),
            Class::Advisory => {
                Finding::new(Severity::Warning, rule.code, message).help(rule.action)
            }
            Class::Breaking => {
                Finding::error(rule.code, message).help(format!("breaking: {}", rule.action)).help(
                    format!("if it is intended, add --acknowledge '{}'", id.replace('\'', r"'\''")),
                )
            }
        };
        report.findings.push(
            finding
                .at(location)
                .with("id", id)
                .with("place", place)
                .with("class", rule.class)
                .with("action", rule.action)
                .with("acknowledged", is_acknowledged),
        );
    }
    report.findings.sort_by_key(|finding| finding.severity);
    let stale = |id| {
        Finding::new(
            Severity::Warning,
            "acknowledgement_unused",
            format!("no finding has the id {id:?}"),
        )
        .help("remove it, or it will hide a later change")
    };
    report.findings.extend(unused.into_iter().map(stale));

    let next = if breaking > 0 { version.saturating_add(1) } else { version };
    let words = match release {
        Release::None => "no release is needed",
        Release::Minor => "a minor or prerelease patch release",
        Release::Coordinated => "a major release or a coordinated prerelease",
        Release::Major => "a major release or an explicitly breaking prerelease",
    };
    let (verdict, detail) = match (breaking, others) {
        (0, 0) => ("unchanged", "keep".to_owned()),
        (0, _) => ("compatible", "keep".to_owned()),
        _ => (
            "breaking",
            format!(
                "{}, {} acknowledged; open",
                counted(breaking, "breaking change"),
                breaking - report.count(Severity::Error)
            ),
        ),
    };
    report.summary = format!("{verdict}: {detail} v{next}; {words}");
    report.set("verdict", verdict);
    report.set("schema_version", format!("v{next}"));
    report.set("release", release);
    Ok(report)
}

/// An id names exactly one change. Where several have one rule and one place, each gets a digest.
fn ids_of(changes: &[Judged]) -> Vec<String> {
    let mut ids = Vec::from_iter(changes.iter().map(|it| format!("{}@{}", it.rule.code, it.place)));
    let mut uses = HashMap::new();
    ids.iter().for_each(|id| *uses.entry(id.clone()).or_insert(0) += 1);
    let mut repeats = HashMap::new();
    for (id, change) in ids.iter_mut().zip(changes).filter(|(id, _)| uses[*id] > 1) {
        let repeat = repeats.entry((id.clone(), &change.message)).or_insert(0);
        *repeat += 1;
        *id += &format!("~{}", digest(&format!("{repeat} {}", change.message)));
    }
    ids
}

/// 2 for a folder named `v2`.
pub fn version_number(name: &str) -> Option<u32> {
    name.strip_prefix('v')?.parse().ok().filter(|number| name == format!("v{number}"))
}
