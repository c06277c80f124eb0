//! Against cel-go: we refuse what it refuses, and give its value, or an error where it gives one.
//!
//! `CEL_CASES` and `CEL_SEED` choose another run than the usual one.

use std::collections::BTreeMap;
use std::env;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use triggers_core::__command::compile_cel;
use triggers_core::FieldType;
use triggers_core::engine::Record;

/// Words of each refusal that docs/contract.md lists, of what cel-go would take.
const LISTED: [&str; 5] =
    ["may be absent", "has a map key", "hexadecimal", "nests or chains", "is too large"];

fn ours(case: &Value) -> Result<Result<Value, &'static str>, String> {
    let fields = case["fields"].as_object().cloned().unwrap_or_default();
    let declared = |name: &str| {
        let ty = fields.get(name)?[0].as_str()?;
        Some((FieldType::from_name(ty.trim_end_matches('?'))?, ty.ends_with('?')))
    };
    let evaluate = compile_cel(case["cel"].as_str().unwrap(), declared)?;
    let record: Record = fields.iter().map(|(name, it)| (name.clone(), it[1].clone())).collect();
    Ok(evaluate(&record))
}

/// How the two agree, or `None` if they do not.
fn agreement(case: &Value) -> Option<&'static str> {
    let (verdict, expected) = (case["verdict"].as_str().unwrap(), &case["value"]);
    let source = case["cel"].as_str().unwrap();
    let listed = |fault: &str| LISTED.into_iter().find(|words| fault.contains(words));
    match (ours(case), verdict) {
        (Err(_), "refused") => Some("both refuse"),
        // cel-go's check lets these through, and it then fails to plan them.
        (Ok(_), "refused") if !case["reason"].as_str()?.starts_with("ERROR") => Some("unplanned"),
        (Ok(_), "refused") => None,
        (Ok(Err(_)), "error") => Some("both fail"),
        (Ok(Err(fault)), "compound") if fault.contains("flat") || fault.contains("NaN") => {
            Some("not a scalar")
        }
        (Err(fault), "error") if !fault.starts_with("applies") && !fault.starts_with("is not") => {
            Some("refused, since it can only fail")
        }
        (Err(_), _) if ["{,}", "[,]"].iter().any(|it| source.contains(it)) => Some("a lone comma"),
        // cel-go checks the literal of `s.matches(..)`, and not that of `matches(s, ..)`.
        (Err(fault), _) if fault.contains("pattern") && source.contains("matches(t,") => {
            Some("a bad pattern that is never reached")
        }
        (Err(fault), _) => listed(&fault),
        (Ok(Err(fault)), _) => listed(fault),
        (Ok(Ok(value)), "double") => {
            (value.is_f64() && value.as_f64() == expected.as_f64()).then_some("same value")
        }
        (Ok(Ok(_)), "error" | "compound") => None,
        (Ok(Ok(value)), _) => (value == *expected).then_some("same value"),
    }
}

fn cel_go(arguments: &[&str], input: &str) -> impl Iterator<Item = Value> + use<> {
    let mut go = Command::new(testkit::go_program("dev/go/cel"));
    let mut go = go.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    go.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let lines = BufReader::new(go.stdout.take().unwrap()).lines();
    let end = std::iter::from_fn(move || {
        assert!(go.wait().unwrap().success());
        None
    });
    lines.map(|line| serde_json::from_str(&line.unwrap()).unwrap()).chain(end)
}

#[test]
fn random_expressions_mean_what_they_do_in_go() {
    let count = env::var("CEL_CASES").unwrap_or("8000".into());
    let seed = env::var("CEL_SEED").unwrap_or("1".into());
    let (mut tally, mut disagreements) = (BTreeMap::new(), Vec::new());
    for case in cel_go(&["random", &seed, &count], "") {
        match agreement(&case) {
            Some(kind) => *tally.entry(kind).or_insert(0) += 1,
            None => disagreements.push(case),
        }
    }
    println!("{tally:#?}");

    disagreements.sort_by_key(|case| case["cel"].as_str().unwrap().len());
    for case in disagreements.iter().take(40) {
        let mut shown = case.clone();
        let words: Vec<_> =
            case["cel"].as_str().unwrap().split(|c| !char::is_alphabetic(c)).collect();
        shown["fields"].as_object_mut().unwrap().retain(|name, _| words.contains(&&**name));
        println!("{shown}\n    we give {:?}", ours(case));
    }
    assert_eq!(disagreements.len(), 0);
    let count: usize = count.parse().unwrap();
    assert!(tally["same value"] > count / 3 && tally["both refuse"] > count / 10);
}

#[test]
fn known_differences_from_rusts_libraries_are_settled_gos_way() {
    let fields = json!({"amount": ["double", 5], "parts": ["double", 2], "text": ["string", "é1"]});
    let cases = [
        ("amount / parts", json!(2.5)),
        ("amount * 1.5", json!(7.5)),
        ("string(amount * 200000.0)", json!("1e+06")),
        ("string(9007199254740992.0 * 0.1)", json!("9.007199254740992e+14")),
        ("timestamp('2026-01-01T01:30:00+02:00').getHours()", json!(23)),
        ("timestamp('2026-01-01T01:30:00+02:00').getFullYear()", json!(2025)),
        ("timestamp('2026-07-01T12:00:00Z').getHours('Europe/Paris')", json!(14)),
        ("duration('1h30m').getSeconds()", json!(5400)),
        ("duration('1µs') == duration('1us')", json!(true)),
        (r"'١٢٣'.matches('^\\d+$') || text.matches('^\\w+$')", json!(false)),
        (r"text.matches('\\b1') && !'\u00a0'.matches('\\s')", json!(true)),
        (r"'abc'.matches('^\\w{1,255}$') && 'a-b.c'.matches('^[\\w-.]+$')", json!(true)),
        (r"'{x}'.matches('^{x}$') && '['.matches('[a[]') && '&'.matches('[a&&b]')", json!(true)),
    ];
    let lines = cases.iter().map(|(cel, _)| format!("{}\n", json!({"cel": cel, "fields": fields})));
    let judged: Vec<_> = cel_go(&["judge"], &lines.collect::<String>()).collect();
    assert_eq!(judged.len(), cases.len());
    for (case, (cel, value)) in judged.iter().zip(cases) {
        assert_eq!((agreement(case), ours(case)), (Some("same value"), Ok(Ok(value))), "{cel}");
    }
}

#[test]
fn rare_cases_that_only_a_long_run_meets_agree_too() {
    let fields = json!({"at": ["string", "2024-02-29T23:59:59.999Z"]});
    let cases = [
        ("bytes(at) in {}", "same value"),
        ("dyn(bytes(at)) in {1: 'a', 2u: 'b'}", "both fail"),
        ("int(timestamp(at) - (duration('9223372036854775807ns') + timestamp(at)))", "both fail"),
    ];
    let lines = cases.map(|(cel, _)| format!("{}\n", json!({"cel": cel, "fields": fields})));
    let found: Vec<_> = cel_go(&["judge"], &lines.concat()).map(|case| agreement(&case)).collect();
    assert_eq!(found, cases.map(|(_, expected)| Some(expected)));
}
