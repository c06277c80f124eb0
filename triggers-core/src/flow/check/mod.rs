//! The release check. Each module holds one family of rules.

mod bindings;
mod lookups;
mod wiring;

use super::analysis::Analysis;
use super::finding::Finding;
use super::model::Node;
use super::suggest::did_you_mean;

impl Analysis<'_> {
    /// Every finding, in the order of the text. An error among them blocks release.
    pub fn findings(&self) -> Vec<Finding> {
        let mut report =
            Report { findings: self.flow.faults.clone(), guesses_left: Report::GUESSES };
        wiring::check(self, &mut report);
        lookups::check(self, &mut report);
        bindings::check(self, &mut report);
        report.findings.sort_by_key(|finding| finding.span.start);
        report.findings
    }
}

struct Report {
    findings: Vec<Finding>,
    guesses_left: usize,
}

impl Report {
    /// A guess reads every name in the flow, so only this many findings get one.
    const GUESSES: usize = 30;

    fn add(&mut self, node: &Node, finding: Finding) {
        self.findings.push(Finding { node: Some(node.id.text.clone()), ..finding });
    }

    fn guess<'a>(
        &mut self,
        written: &str,
        candidates: impl IntoIterator<Item = &'a str>,
    ) -> Option<String> {
        self.guesses_left = self.guesses_left.checked_sub(1)?;
        did_you_mean(written, candidates)
    }
}

/// Quotes the first few `names`.
fn some_of<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let mut quoted: Vec<_> = names.into_iter().take(7).map(|name| format!("{name:?}")).collect();
    match quoted.len() {
        0 => quoted.push("none".to_owned()),
        7 => quoted[6] = "and more".to_owned(),
        _ => {}
    }
    quoted.join(", ")
}
