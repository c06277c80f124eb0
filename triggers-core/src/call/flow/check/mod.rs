//! The release check. Each module holds one family of rules.

mod bindings;
mod enums;
mod lookups;
mod wiring;

use super::analysis::Analysis;
use super::finding::{Finding, Findings};
use super::model::Node;
use super::suggest::did_you_mean;

impl Analysis<'_> {
    /// The findings, in the order of the text. An error among them blocks release. After the first
    /// thousand, one last finding says how many more there are.
    pub fn findings(&self) -> Vec<Finding> {
        self.cached_findings().to_vec()
    }

    pub(super) fn cached_findings(&self) -> &[Finding] {
        self.findings.get_or_init(|| {
            let findings = self.flow.faults.clone();
            let mut report = Report { findings, searches_left: Report::SEARCHES };
            if let Some(too_large) = &self.too_large {
                report.findings.push(too_large.finding());
            } else {
                wiring::check(self, &mut report);
                lookups::check(self, &mut report);
                bindings::check(self, &mut report);
                enums::check(self, &mut report);
            }
            report.findings.into_list()
        })
    }
}

struct Report {
    findings: Findings,
    searches_left: usize,
}

impl Report {
    /// A search for better advice may read the whole flow, so only this many findings get one.
    const SEARCHES: usize = 30;

    fn add(&mut self, node: &Node, finding: Finding) {
        self.findings.push(Finding { node: Some(node.id.text.clone()), ..finding });
    }

    fn guess<'a>(
        &mut self,
        written: &str,
        candidates: impl IntoIterator<Item = &'a str>,
    ) -> Option<String> {
        self.search(|| did_you_mean(written, candidates))
    }

    fn search<T>(&mut self, search: impl FnOnce() -> Option<T>) -> Option<T> {
        self.searches_left = self.searches_left.checked_sub(1)?;
        search()
    }
}

/// Quotes the first few `names`.
fn some_of<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    first_few(names.into_iter().map(|name| format!("{name:?}")))
}

fn first_few(quoted: impl Iterator<Item = String>) -> String {
    let mut quoted: Vec<_> = quoted.take(7).collect();
    match quoted.len() {
        0 => quoted.push("none".to_owned()),
        7 => quoted[6] = "and more".to_owned(),
        _ => {}
    }
    quoted.join(", ")
}
