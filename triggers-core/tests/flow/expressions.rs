//! Expressions that must not be released, as an author would type them.

use triggers_core::flow::Flow;

use crate::{END, findings, flow, manifests, presence};

/// Everything that is said against the condition `yaml`, after a lookup with an optional result.
fn objections(yaml: &str) -> String {
    let source = "id: more, kind: service_in, fields: {vip: bool, banned: bool, amount: double}";
    let text = flow(&[source, &presence("p", "p"), "CONDITION", END], "in more p c end")
        .replace("{CONDITION}", &format!("id: c\n    kind: condition\n    cel: {yaml}"));
    match Flow::parse(&text) {
        Err(error) => error.message,
        Ok(flow) => {
            let found = flow.analyze(&manifests()).findings().into_iter();
            found.map(|found| found.message + "; " + &found.help.unwrap_or_default()).collect()
        }
    }
}

#[track_caller]
fn assert_refused(cases: &[(&str, &str)]) {
    for (yaml, words) in cases {
        assert!(objections(yaml).contains(words), "{yaml}: {:?}", objections(yaml));
    }
}

#[test]
fn where_yaml_would_change_an_expression_the_fix_is_to_quote_it() {
    let cases = [
        "! banned",
        "!banned",
        "&& vip",
        "!banned && vip",
        "!!banned && vip",
        "!(banned || vip)",
        "&a !banned vip",
        "vip ? banned : true",
        r#""a" == id"#,
        "[1].size() == n",
        r#"id == "a #1""#,
    ];
    assert_refused(&cases.map(|yaml| (yaml, "quote")));
    for yaml in ["'!banned && vip'", "vip && !banned", "!!str vip", "&reused vip # a comment"] {
        assert_eq!(objections(yaml), "");
    }
}

#[test]
fn an_expression_that_fails_for_every_record_is_refused() {
    assert_refused(&[
        ("id.startsWith(3)", "applies `startsWith` to string and int"),
        ("id.contains()", "applies `contains` to string,"),
        (r#"'"a" in id'"#, "applies `in`"),
        ("id.getHours() > 3", "applies `getHours`"),
        ("n + 1u > 0", "applies `+` to int and uint"),
        ("amount > 1", "applies `>` to double and int"),
        (r#"'[id].all(x, x > 1)'"#, "applies `>` to string and int"),
        (r#"id.matches("[a-z")"#, "no partner"),
        (r#"duration("1d") > duration(id)"#, r#"has `duration("1d")`"#),
        (r#"duration("1h 30m") > duration(id)"#, "is not a duration"),
        (r#"timestamp(id) > timestamp("2025-03-01")"#, r#"has `timestamp("2025-03-01")`"#),
        ("'`id` == id'", "backticks go only around"),
        (r#"timestamp(id).getHours("Paris") > 1"#, "names no time zone"),
        ("dyn(1)", "must be true or false, but this is int"),
        ("vip and banned", "write `&&`"),
        ("p.on", "as in \"p_on\""),
        ("n / 0 > 1", "divides by zero"),
        (r#"int("one") > n"#, "not of that type"),
        (r#"id.lowerAscii() == "a""#, "extension of CEL; use the standard"),
    ]);
}

#[test]
fn an_optional_is_used_only_under_a_guard() {
    let unguarded = [
        r#"'"site-" + p_site == id'"#,
        r#"'p_site == null ? size(p_site) > 0 : true'"#,
        r#"'p_site != null || size(p_site) > 0'"#,
        r#"'(p_site != null || vip) && size(p_site) > 0'"#,
        r#"'size(vip ? p_site : id) > 0'"#,
        r#"'[p_site].all(x, size(x) > 0)'"#,
    ];
    assert_refused(&unguarded.map(|yaml| (yaml, "uses `p_site` where it may be absent")));
    assert_refused(&[("has(p_site)", "!= null"), (r#"p_site.orValue("x")"#, "== null ?")]);
    for yaml in [
        r#"'p_site == "a"'"#,
        r#"'p_site != null && p_site.startsWith("a")'"#,
        r#"'size(p_site) > 0 && null != p_site'"#,
        r#"'p_site == null || vip || size(p_site) > 0'"#,
        r#"'!(p_site == null) && vip ? size(p_site) > 0 : false'"#,
        r#"'size(p_site == null ? "x" : "site-" + p_site) > 0'"#,
        r#"'type(p_site) == string && size(p_site) > 0'"#,
        r#"'[p_site, id].filter(x, x != null)[0].startsWith("a")'"#,
    ] {
        assert_eq!(objections(yaml), "", "{yaml}");
    }
}

#[test]
fn findings_past_a_thousand_are_counted() {
    let keys: String = (0..300).map(|number| format!(", k{number}: 1")).collect();
    let text =
        format!("nodes:\n  - &bad {{id: a, kind: source{keys}}}\n{}", "  - *bad\n".repeat(99));
    let found = findings(&text);
    assert_eq!(found.len(), 1001);
    assert_eq!(found[1000].message, format!("{} more findings are not shown", 30_000 + 99 - 1000));
}

#[test]
fn a_null_in_either_branch_makes_a_value_optional() {
    for cel in ["p_site != null ? p_site : null", "p_site == null ? null : p_site"] {
        let mapping = format!("id: m, kind: mapping, outputs: {{out: {{cel: '{cel}'}}}}");
        let parsed =
            Flow::parse(&flow(&[&presence("p", "p"), &mapping, END], "in p m end")).unwrap();
        let manifests = manifests();
        let analysis = parsed.analyze(&manifests);
        let offer = analysis.fields("end").unwrap().pop().unwrap();
        assert_eq!((&*offer.ty, offer.optional), ("string", true), "{cel}");
    }
}

#[test]
fn types_and_patterns_that_multiply_are_refused() {
    let link = |n: u8| {
        format!("v{n} == {{V:{{V:{{V:{{V:{{V:V}}}}}}}}}}").replace('V', &format!("v{}", n + 1))
    };
    let body = Vec::from_iter((0..13).map(link)).join(" && ") + " && v0 == v0";
    let loops = (0..14).fold(body, |inner, n| format!("[].all(v{n}, {inner})"));
    let repeats = r#"'id.matches(r"\pL{1000}\pL{1000}\pL{1000}")'"#;
    assert_refused(&[(&format!("'{loops}'"), "too deep a nest"), (repeats, "too large")]);
}

#[test]
fn an_anchor_does_not_excuse_a_misspelt_key() {
    let found = findings("nodes: [{id: a, kind: source}]\nedgs: &all [{source: a, target: b}]");
    assert_eq!(found[0].code, "key_unknown");
}
