//! A flow's cost is bounded as a whole. The `commands` benchmark times flows like these.

use triggers_core::flow::Finding;

use crate::{findings, flow};

/// A chain of nodes, each with these keys.
fn chain(keys: impl Iterator<Item = String>) -> String {
    let nodes: Vec<_> = keys.enumerate().map(|(n, keys)| format!("id: c{n}, {keys}")).collect();
    let ids: Vec<_> = (0..nodes.len()).map(|n| format!("c{n}")).collect();
    flow(&Vec::from_iter(nodes.iter().map(String::as_str)), &format!("in {}", ids.join(" ")))
}

fn conditions(count: usize, cel: impl Fn(usize) -> String) -> String {
    chain((0..count).map(|n| format!("kind: condition, cel: '{}'", cel(n))))
}

#[track_caller]
fn only_finding(text: &str) -> Finding {
    let [finding] = findings(text).try_into().unwrap();
    assert_eq!(finding.code, "flow_too_large");
    finding
}

#[test]
fn a_thousand_ordinary_patterns_pass() {
    let pattern = |n| format!(r#"id.matches(r"^[\w.+-]+@[a-z]{{2,20}}\.(com|org){n}$")"#);
    assert_eq!(findings(&conditions(1000, pattern)), []);
}

#[test]
fn one_large_pattern_is_paid_for_once() {
    let condition = |n| format!(r#"n > {n} && id.matches(r"^\pL{{1,200}}$")"#);
    assert_eq!(findings(&conditions(400, condition)), []);
}

#[test]
fn many_large_patterns_are_one_finding_at_the_first_that_does_not_fit() {
    let text = conditions(400, |n| format!(r#"id.matches(r"^\pL{{1,200}}{n}$")"#));
    assert!(text[only_finding(&text).span].contains("id.matches"));
}

#[test]
fn the_check_draws_on_the_same_budget() {
    // Each is a constant that takes most of an evaluation's budget to try.
    let doubling = (0..12)
        .fold(format!(r#"["{}"]"#, "x".repeat(999)), |inner, _| format!("{inner}.map(s, s + s)"));
    let text = conditions(100, |n| format!("{doubling}[0] == \"{n}\""));
    assert!(text[only_finding(&text).span].contains("s + s"));
}

#[test]
fn nodes_times_fields_are_limited() {
    let fields = Vec::from_iter((0..500).map(|n| format!("f{n}: int"))).join(", ");
    let first = format!("kind: service_in, fields: &all {{{fields}}}");
    let others = (1..5000).map(|n| {
        if n < 401 { "kind: service_in, fields: *all" } else { "kind: action" }.to_owned()
    });
    let finding = only_finding(&chain([first].into_iter().chain(others)));
    assert!(finding.message.contains("5001 nodes, which add 200502 fields"), "{finding:?}");
}

#[test]
fn a_long_name_is_not_repeated_in_every_finding() {
    let id = "n".repeat(1025);
    let found = findings(&flow(&[&format!("id: {id}, kind: action")], ""));
    assert_eq!((found.len(), &*found[0].message), (1, "a node's id is longer than 1024 bytes"));
}
