//! `triggers parity manifests` and `triggers parity live`.

mod broken_peers;
mod live;
mod manifests;

use serde_json::Value;

use crate::findings;

/// One service's or one SDK's findings, each as its code and then its case, if it has one.
pub fn found_in(report: &Value, name: &str) -> Vec<String> {
    let own = findings(report).iter().filter(|it| it["service"] == name || it["sdk"] == name);
    let words = |finding: &Value| {
        Vec::from_iter(["code", "case"].iter().filter_map(|key| finding[key].as_str())).join(" ")
    };
    own.map(words).collect()
}

/// The live cases that a service fails.
fn failed_by(report: &Value, service: &str) -> Vec<String> {
    let case = |found: &String| Some(found.strip_prefix("conformance_failed ")?.to_owned());
    found_in(report, service).iter().filter_map(case).collect()
}
