//! The costliest flows that we know, for each part of the check.

use std::fmt::Write;

use crate::inputs::{self, WIRINGS, Wiring};

/// A source, and then `count` nodes with these keys.
fn flow(count: usize, wiring: Wiring, keys: impl Fn(usize) -> String) -> String {
    let mut text = "nodes:\n  - {id: 0, kind: source, fields: {s: string, i: int}}\n".to_owned();
    (1..=count).for_each(|n| writeln!(text, "  - {{id: {n}, {}}}", keys(n)).unwrap());
    text += "edges:\n";
    for (source, target) in (1..=count).flat_map(wiring) {
        writeln!(text, "  - {{source: {source}, target: {target}}}").unwrap();
    }
    text
}

fn conditions(count: usize, cel: impl Fn(usize) -> String) -> String {
    flow(count, WIRINGS[0].1, |n| format!("kind: condition, cel: '{}'", cel(n)))
}

fn patterns(count: usize, pattern: &str) -> String {
    conditions(count, |n| format!(r#"s.matches(r"{}")"#, pattern.replace('#', &n.to_string())))
}

fn joined(count: usize, separator: &str, part: impl Fn(usize) -> String) -> String {
    Vec::from_iter((0..count).map(part)).join(separator)
}

/// The type of each field's numbers has to be found by trial.
fn dyn_fields(lookups: usize) -> String {
    let name = |n: usize| {
        String::from_iter([b'A' + (n / 26) as u8, b'a' + (n % 26) as u8].map(char::from))
    };
    let outputs = joined(676, ", ", |n| format!("{}: {{cel: dyn(i)}}", name(n)));
    let sums = joined(676, ",", |n| format!("{}+1", name(n)));
    flow(lookups + 2, WIRINGS[0].1, |n| match n {
        1 => format!("kind: mapping, outputs: {{{outputs}}}"),
        _ if n == lookups + 2 => "kind: action".to_owned(),
        _ => format!(
            "kind: lookup, service: s, lookup: l0, lookup_ref: r{n}, \
             params: {{id: {{cel: 'string([{sums}][{n}])'}}}}"
        ),
    })
}

pub fn flows() -> Vec<(&'static str, String)> {
    let doubling = (0..12)
        .fold(format!(r#"["{}"]"#, "x".repeat(999)), |inner, _| format!("{inner}.map(s, s + s)"));
    let list =
        |item: &str, n| format!("[{}][{n}] != 0", vec![item; 4000 / (item.len() + 1)].join(","));
    let mappings = |wiring, outputs: fn(usize) -> String| {
        flow(10_000, wiring, |n| match n % 4 {
            0 => "kind: durable_timer".to_owned(),
            _ => format!("kind: mapping, outputs: {{{}}}", outputs(n)),
        })
    };
    let many_fields = |n| joined(13, ", ", |field| format!("f{n}x{field}: {{field: s}}"));
    vec![
        ("1,000 ordinary patterns", patterns(1000, r"^[\w.+-]+@\pL{2,4}\.(com|org)#$")),
        ("400 large patterns", patterns(400, r"^\pL{1,200}#$")),
        ("400 patterns of wide classes", patterns(400, &format!("(?i){}#", r"\pL".repeat(99)))),
        ("400 patterns with long repeats", patterns(400, &format!("{}#", ".{1000}".repeat(9)))),
        ("20,000 short patterns", patterns(20_000, ".#")),
        ("676 `dyn` fields in one param", dyn_fields(1)),
        ("676 `dyn` fields in 100 params", dyn_fields(100)),
        ("400 large constants", conditions(400, |n| format!(r#"{doubling}[0] == "{n}""#))),
        ("2,000 long lists", conditions(2000, |n| list("i", n))),
        ("2,000 long lists of sums", conditions(2000, |n| list("i+i", n))),
        ("2,000 long lists of loops", conditions(2000, |n| list("size([i].map(x,x))", n))),
        ("10,000 nodes that add 97,500 fields", mappings(WIRINGS[4].1, many_fields)),
        ("10,000 nodes that all set one field", mappings(WIRINGS[3].1, |_| "i: {cel: i+1}".into())),
        ("40,000 nodes", inputs::flow(40_000, WIRINGS[5].1)),
        ("100,000 nodes", inputs::flow(100_000, WIRINGS[0].1)),
    ]
}
