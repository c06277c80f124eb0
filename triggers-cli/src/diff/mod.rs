//! `triggers diff`.

mod change;
mod compare;
mod details;
mod flows;
pub mod manifest;
mod moves;
pub mod rules;
pub mod schema;
mod sides;
pub mod verdict;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
pub use compare::compare;

use self::compare::Comparison;
use self::moves::{Move, Sides};
use self::verdict::Acknowledged;
use crate::files::git::Checkout;
use crate::files::{self, Snapshot, Source};
use crate::flow::{FlowFile, Manifests};
use crate::report::{Report, counted};

/// Classify every change between two manifests, two JSON Schemas or two folders of them
#[derive(clap::Args)]
#[command(
    override_usage = "triggers diff [OPTIONS] <OLD> <NEW>\n       \
        triggers diff [OPTIONS] --against <GIT_REF> <PATH>",
    after_help = "\
Examples:
  triggers diff released.json players.json --flows flows/
  triggers diff --against origin/main schemas/v1
  triggers diff --against origin/main players.json --acknowledge lookup_removed@presence"
)]
pub struct Diff {
    /// The old file or folder; with --against, the path to compare
    old: PathBuf,
    /// The new file or folder
    #[arg(required_unless_present = "against", conflicts_with = "against")]
    new: Option<PathBuf>,
    /// Take the old version from this git commit, branch or tag
    #[arg(long, value_name = "GIT_REF")]
    against: Option<String>,
    /// A flow, or a folder of flows, to check against the change
    #[arg(long, value_name = "PATH")]
    flows: Vec<PathBuf>,
    /// The service's name, for --flows, if its manifest does not give it
    #[arg(long, value_name = "NAME")]
    service: Option<String>,
    #[command(flatten)]
    other_services: Manifests,
    #[command(flatten)]
    acknowledged: Acknowledged,
}

impl Diff {
    pub fn run(self) -> Result<Report> {
        let (old, new, moves) = self.sides()?;
        ensure!(
            !old.is_empty() || !new.is_empty(),
            "there is no JSON file at {} on either side; check the path",
            self.old.display()
        );
        ensure!(
            old.is_empty() || new.is_empty() || old.contains_key("") == new.contains_key(""),
            "one side is a file and the other a folder; compare two files or two folders"
        );
        let Comparison { mut changes, mut services } = compare(&old, &new)?;
        let (has_manifests, reregisters) =
            (!(services.old.is_empty() && services.new.is_empty()), services.reregisters());

        ensure!(
            has_manifests || self.flows.is_empty(),
            "--flows needs lookup manifests to compare, and these are schemas"
        );
        if !self.flows.is_empty() {
            services.name_the_unnamed(self.service.as_deref())?;
        }
        let mut others = self.other_services.read()?;
        others.retain(|other| {
            !services
                .old
                .iter()
                .chain(&services.new)
                .any(|compared| compared.service == other.service)
        });
        services.old.extend(others.clone());
        services.new.extend(others);
        for flow in self.flows.iter().flat_map(|path| FlowFile::all_at(path)) {
            changes.extend(services.effects_on(&flow?));
        }

        let path = self.old.canonicalize().unwrap_or_else(|_| self.old.clone());
        let in_path = path
            .iter()
            .rev()
            .filter_map(|part| part.to_str())
            .take(3)
            .find_map(verdict::version_number);
        let version = changes
            .iter()
            .filter_map(|change| verdict::version_number(change.place.split_once('/')?.0))
            .max()
            .or(in_path);
        let mut report = verdict::report(changes, &self.acknowledged, version.unwrap_or(1))?;
        if has_manifests {
            report.summary += if reregisters {
                "; the service re-registers"
            } else {
                "; the service does not re-register"
            };
            report.set("reregisters", reregisters);
        }
        match &moves[..] {
            [] => return Ok(report),
            [Move { from, to }] => report.summary += &format!("; {to} was {from}"),
            all => report.summary += &format!("; {} moved", counted(all.len(), "file")),
        }
        report.set("moved", moves);
        Ok(report)
    }

    fn sides(&self) -> Result<(Snapshot, Snapshot, Vec<Move>)> {
        if let Some(new) = &self.new {
            return Ok((read(&self.old)?, read(new)?, Vec::new()));
        }
        let (checkout, path) = Checkout::around(&self.old)?;
        let commit = checkout.commit(self.against.as_deref().unwrap_or_default())?;
        let mut old = checkout.snapshot(&commit, &path)?;
        let new = if self.old.try_exists()? { read(&self.old)? } else { Snapshot::new() };
        let sides = Sides { path: &path, old: &mut old, new: &new };
        let moves = moves::follow(&checkout, &commit, sides)?;
        Ok((old, new, moves))
    }
}

fn read(path: &Path) -> Result<Snapshot> {
    if path.is_dir() {
        files::snapshot(path)
    } else {
        Ok([(String::new(), Source::read(path)?)].into())
    }
}
