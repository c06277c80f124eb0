//! Against cel-go: we refuse what it refuses, and give its value, or an error where it gives one.
//!
//! `CEL_CASES` and `CEL_SEED` choose another run than the usual one.

use std::collections::BTreeMap;
use std::env;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use triggers_cel::{
    CompileError, CompileErrorKind, EvaluationError, Fields, Record, Types, compile,
};

fn declared(name: &str) -> Types {
    match name {
        "int" => Types::INT,
        "bool" => Types::BOOL,
        "string" => Types::STRING,
        "double" => Types::DOUBLE,
        optional => declared(optional.strip_suffix('?').unwrap()) | Types::NULL,
    }
}

fn ours(case: &Value) -> Result<Result<Value, EvaluationError>, CompileError> {
    let (mut fields, mut record) = (Fields::new(), Record::new());
    for (name, field) in case["fields"].as_object().into_iter().flatten() {
        fields = fields.with(name, declared(field[0].as_str().unwrap()));
        record.insert(name.clone(), field[1].clone());
    }
    Ok(compile(case["cel"].as_str().unwrap(), &fields)?.evaluate(&record))
}

/// Each refusal that docs/contract.md lists, of what cel-go would take.
fn listed(reason: &str) -> Option<&'static str> {
    let all = ["may be absent", "has a map key", "hexadecimal", "nests or chains", "is too large"];
    all.into_iter().find(|words| reason.contains(words))
}

/// How the two agree, or `None` if they do not.
fn agreement(case: &Value) -> Option<&'static str> {
    let (verdict, expected) = (case["verdict"].as_str().unwrap(), &case["value"]);
    let source = case["cel"].as_str().unwrap();
    let is_ill_formed = |error: &CompileError| {
        error.kind() == CompileErrorKind::Syntax || error.reason().starts_with("applies")
    };
    match (ours(case), verdict) {
        (Err(_), "refused") => Some("both refuse"),
        // cel-go's check lets these through, and it then fails to plan them.
        (Ok(_), "refused") if !case["reason"].as_str()?.starts_with("ERROR") => Some("unplanned"),
        (Ok(_), "refused") => None,
        (Ok(Err(_)), "error") => Some("both fail"),
        (Ok(Err(EvaluationError::NotJson | EvaluationError::NotFinite)), "compound")
        | (Ok(Ok(Value::Array(_) | Value::Object(_))), "compound") => Some("not a scalar"),
        (Err(error), "error") if !is_ill_formed(&error) => Some("refused, since it can only fail"),
        (Err(_), _) if ["{,}", "[,]"].iter().any(|it| source.contains(it)) => Some("a lone comma"),
        // cel-go checks the literal of `s.matches(..)`, and not that of `matches(s, ..)`.
        (Err(error), _) if error.reason().contains("pattern") && source.contains("matches(t,") => {
            Some("a bad pattern that is never reached")
        }
        (Err(error), _) => listed(error.reason()),
        (Ok(Err(error)), _) => listed(error.reason()),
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
    let fifty_groups = format!("text.matches('{}é{}')", "(x|y*".repeat(50), ")+".repeat(50));
    let cases = [
        (&*fifty_groups, json!(true)),
        ("{'a-b.c': 1}.`a-b.c` == 1 && !has({'a': 1}.`a b`)", json!(true)),
        (r"'aéa'.matches('\\B') || 'k'.matches('(?i)[^\\x{212a}]')", json!(false)),
        (r"'ſ'.matches('(?i)\\W') || 'ſ'.matches('(?i)[[:^alpha:]]')", json!(false)),
        (r"'a'.matches('(?i)\\P{Lu}') || !'É'.matches('(?i)[\\x{80}-\\x{ff}]')", json!(false)),
        (r"'\u2028'.matches('^\\p{Zl}$') && !'a'.matches('[^\\s\\S]')", json!(true)),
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
        ("`at` == ''", "both refuse"),
        ("bytes(at) in {}", "same value"),
        ("dyn(bytes(at)) in {1: 'a', 2u: 'b'}", "both fail"),
        ("int(timestamp(at) - (duration('9223372036854775807ns') + timestamp(at)))", "both fail"),
    ];
    let lines = cases.map(|(cel, _)| format!("{}\n", json!({"cel": cel, "fields": fields})));
    let found: Vec<_> = cel_go(&["judge"], &lines.concat()).map(|case| agreement(&case)).collect();
    assert_eq!(found, cases.map(|(_, expected)| Some(expected)));
}
