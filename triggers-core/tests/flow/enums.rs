//! An enum's values, in the check and in the picker.

use serde_json::{Value, json};
use triggers_core::Manifest;
use triggers_core::flow::{Finding, Flow, Severity};

use crate::{END, flow};

fn manifests() -> [Manifest; 1] {
    let required = |name: &str, ty: &str| json!({"name": name, "type": ty, "required": true});
    let tiers = json!({"values": ["gold", "silver"]});
    let manifest = json!({
        "service": "club",
        "runtime_lookups": [
            {
                "name": "member",
                "params": [
                    required("tier", "string"), required("level", "int"), required("any", "string"),
                ],
                "result_fields": [
                    required("tier", "string"), required("level", "int"), required("since", "int"),
                    required("tag", "string"), {"name": "next", "type": "string"},
                ],
            },
            {
                "name": "visit",
                "params": [required("at", "int"), required("tier", "string")],
                "result_fields": [required("at", "int")],
            },
            {"name": "legacy", "params": [], "result_fields": [required("tier", "string")]},
        ],
        "field_details": {
            "member": {
                "params": {
                    "tier": tiers,
                    "level": {"values": [1, 2]},
                    "any": {"values": ["a"], "catch_all": true},
                },
                "result_fields": {
                    "tier": {"values": ["gold", "silver"], "catch_all": true},
                    "level": {"values": [-1, 10]},
                    "since": {"format": "unix-millis"},
                    "tag": {"values": ["new"], "open": true},
                    "next": tiers,
                },
            },
            "visit": {
                "params": {"at": {"format": "unix-seconds"}, "tier": {"values": ["gold", "tin"]}},
            },
            "legacy": {"result_fields": {"tier": {"values": ["gold", "bronze"]}}},
        },
    });
    [serde_json::from_value(manifest).unwrap()]
}

/// The lookup `m`, with one of its params bound to `binding`.
fn member(param: &str, binding: &str) -> String {
    let usual = [("tier", r#"{cel: '"gold"'}"#), ("level", "{cel: 1}"), ("any", "{field: id}")];
    let params = usual
        .map(|(name, usual)| format!("{name}: {}", if name == param { binding } else { usual }));
    let params = params.join(", ");
    format!(
        "id: m, kind: lookup, service: club, lookup: member, lookup_ref: m, params: {{{params}}}"
    )
}

fn mapping(id: &str, output: &str, cel: &str) -> String {
    format!("id: {id}, kind: mapping, outputs: {{{output}: {{cel: '{cel}'}}}}")
}

fn condition(cel: &str) -> String {
    format!("id: if, kind: condition, cel: '{cel}'")
}

fn findings(nodes: &[&str], edges: &str) -> Vec<Finding> {
    Flow::parse(&flow(nodes, edges)).unwrap().analyze(&manifests()).findings()
}

fn binding(param: &str, cel: &str) -> Vec<Finding> {
    findings(&[&member(param, &format!("{{cel: '{cel}'}}")), END], "in m end")
}

fn comparing(cel: &str) -> Vec<Finding> {
    findings(&[&member("", ""), &condition(cel)], "in m if")
}

#[track_caller]
fn assert_blocks(found: &[Finding], code: &str, value: &str) {
    let [finding] = found else { panic!("{value}: {found:#?}") };
    assert_eq!((finding.code, finding.severity), (code, Severity::Error), "{finding:?}");
    assert!(finding.message.contains(value), "{finding:?}");
}

#[test]
fn a_constant_that_a_param_would_refuse_is_blocked() {
    for (param, cel, value) in [
        ("tier", r#""glod""#, r#""glod""#),
        ("tier", r#""Gold""#, r#""Gold""#),
        ("tier", r#""gl" + "od""#, r#""glod""#),
        ("tier", r#"n > 1 ? "gold" : n > 0 ? id : "glod""#, r#""glod""#),
        ("tier", r#"{1: "gold", 2: "glod"}[n]"#, r#""glod""#),
        ("level", "1 + 2", "3"),
        ("level", "n > 1 ? 0u : 1u", "0"),
    ] {
        assert_blocks(&binding(param, cel), "lookup_param_value_unknown", value);
    }
    for (param, cel) in [("tier", "id"), ("tier", r#"id + "x""#), ("level", "2"), ("any", r#""b""#)]
    {
        assert_eq!(binding(param, cel), [], "{cel}");
    }
}

#[test]
fn a_comparison_with_a_value_that_a_result_never_has_is_blocked() {
    for cel in [
        r#"m_tier == "glod""#,
        r#""glod" != m_tier"#,
        r#"m_next == "glod" || m_next == "glod""#,
        r#"m_tier in ["gold", "glod"]"#,
        r#"!(m_tier in [id, "glod"])"#,
        r#"m_tier in {"glod": 1}"#,
        r#""glod" in [m_tier]"#,
        r#"{"gold": 1, "glod": 2}[m_tier] > 1"#,
        r#"m_tier == (n > 1 ? "gold" : "glod")"#,
        r#"(m_next == null ? "none" : m_next) == "glod""#,
        r#"["gold", "glod"].exists(tier, tier == m_tier)"#,
    ] {
        assert_blocks(&comparing(cel), "lookup_result_value_unknown", r#""glod""#);
    }
    for cel in ["m_level == 1", "1 != m_level", "m_level in [-1, 1]", "dyn(m_level) == 1.0"] {
        assert_blocks(&comparing(cel), "lookup_result_value_unknown", "with 1,");
    }
    let in_a_mapping = mapping("x", "x", r#"m_tier == "glod" ? 1 : 2"#);
    let found = findings(&[&member("", ""), &in_a_mapping], "in m x");
    assert_blocks(&found, "lookup_result_value_unknown", r#""glod""#);
}

#[test]
fn a_comparison_that_can_be_true_passes() {
    for cel in [
        r#"m_tier == "gold" && m_tier in ["silver", id] && m_level != -1"#,
        r#"m_tag == "anything" && m_since == 5 && m_level > 3"#,
        r#"m_next == null || m_next in [null, "gold"] || m_next == m_tier"#,
        r#"(m_next == null ? "none" : m_next) == "none""#,
        r#"(m_next == null ? "none" : m_next) == m_tier"#,
        r#"m_tier + "s" == "golds" && "vip" in [m_tier, id]"#,
        r#"["x"].exists(m_tier, m_tier == "x")"#,
    ] {
        assert_eq!(comparing(cel), [], "{cel}");
    }
}

#[test]
fn the_help_guesses_or_lists_the_values() {
    for (found, help) in [
        (binding("tier", r#""glod""#), r#"did you mean "gold"?"#),
        (comparing(r#"m_tier == "SILVER""#), r#"did you mean "silver"?"#),
        (comparing(r#"m_tier == "platinum""#), r#"use one of its values: "gold", "silver""#),
        (binding("level", "3"), "use one of its values: 1, 2"),
    ] {
        assert_eq!(found[0].help.as_deref(), Some(help));
    }
}

#[test]
fn values_are_followed_through_mappings_and_fallbacks() {
    let legacy = "id: old, kind: lookup, service: club, lookup: legacy, lookup_ref: m";
    let copy = "id: copy, kind: mapping, outputs: {tier: {field: m_tier}}";
    let with_default = |default: &str, cel: &str| {
        let nodes =
            [&member("", ""), legacy, &mapping("d", "m_tier", default), copy, &condition(cel)];
        findings(&nodes, "in m copy if, m:failed old copy, old:failed d copy")
    };
    assert_eq!(with_default(r#""none""#, r#"tier in ["silver", "bronze", "none"]"#), []);
    assert_eq!(with_default("id", r#"tier == "glod""#), []);
    let found = with_default(r#""none""#, r#"tier == "glod""#);
    assert_blocks(&found, "lookup_result_value_unknown", r#""glod""#);

    let bound_to = |cel: &str| {
        findings(&[&mapping("d", "t", cel), &member("tier", "{field: t}"), END], "in d m end")
    };
    assert_blocks(&bound_to(r#""glod""#), "lookup_param_value_unknown", r#""glod""#);
    // A condition could keep the wrong one away.
    assert_eq!(bound_to(r#"n > 1 ? "gold" : "none""#)[0].severity, Severity::Warning);
}

#[test]
fn the_items_of_a_list_are_followed_through_mappings() {
    let through = |list: &str, cel: &str| {
        let (first, copy) =
            (mapping("a", "first", list), "id: b, kind: mapping, outputs: {top: {field: first}}");
        findings(&[&member("", ""), &first, copy, &condition(cel)], "in m a b if")
    };
    for (list, cel) in [
        (r#"["gold", "glod"]"#, "m_tier in top"),
        (r#"{"gold": 1, "glod": n}"#, "m_tier in top"),
        (r#"["gold", "glod"]"#, "top.exists(tier, tier == m_tier)"),
    ] {
        assert_blocks(&through(list, cel), "lookup_result_value_unknown", r#""glod""#);
        assert_eq!(through(&list.replace("glod", "silver"), cel), []);
    }
}

#[test]
fn a_result_that_is_bound_to_a_param_must_have_its_format_and_one_of_its_values() {
    let visit = |at: &str, tier: &str| {
        let visit = format!(
            "id: v, kind: lookup, service: club, lookup: visit, lookup_ref: v, \
             params: {{at: {{cel: '{at}'}}, tier: {{cel: '{tier}'}}}}"
        );
        findings(&[&member("", ""), &visit, END], "in m v end")
    };
    assert_eq!(visit("m_since / 1000", r#""gold""#), []);
    assert_eq!(visit("n > 0 ? m_level : int(m_since)", "id"), []);
    for at in ["m_since", "n > 0 ? n : m_since"] {
        assert_blocks(&visit(at, "id"), "lookup_param_format_mismatch", r#""unix-millis""#);
    }
    // Only some of the result's values are refused, and a condition could keep those away.
    let [finding] = &visit("n", "m_tier")[..] else { panic!("it has one finding") };
    assert!(finding.severity == Severity::Warning && finding.message.contains("silver"));
}

#[test]
fn a_value_that_comes_back_round_a_cycle_counts() {
    let nodes = [
        &member("", ""),
        &mapping("first", "t", "m_tier"),
        &mapping("copy", "u", "t"),
        &condition(r#"u == "later""#),
        &mapping("next", "t", r#""later""#),
        crate::TIMER,
    ];
    assert_eq!(findings(&nodes, "in m first copy if next timer copy"), []);
}

#[test]
fn each_use_is_listed_with_its_lookup_and_field() {
    let text = flow(&[&member("", ""), &condition(r#"m_tag in ["new", "old"]"#)], "in m if");
    let (flow, manifests) = (Flow::parse(&text).unwrap(), manifests());
    let uses = flow.analyze(&manifests).value_uses().into_iter();
    let found =
        uses.map(|it| json!([it.node, it.service, it.lookup, it.field, it.is_param, it.value]));
    let expected = json!([
        ["m", "club", "member", "tier", true, "gold"],
        ["m", "club", "member", "level", true, 1],
        ["if", "club", "member", "tag", false, "new"],
        ["if", "club", "member", "tag", false, "old"],
    ]);
    assert_eq!(Value::from_iter(found), expected);
}

#[test]
fn the_picker_shows_values_and_formats() {
    let outputs = r#"next: {cel: 'm_next == null ? "none" : m_next'}, at: {field: m_since},
        later: {cel: 'm_since + 1'}, either: {cel: 'n > 1 ? m_since : n'}"#;
    let copies = format!("id: copy, kind: mapping, outputs: {{{outputs}}}");
    let flow = Flow::parse(&flow(&[&member("", ""), &copies, END], "in m copy end")).unwrap();
    let manifests = manifests();
    let analysis = flow.analyze(&manifests);
    let offers = analysis.fields("end").unwrap().into_iter();
    let found = offers.map(|it| (it.name, json!([it.values, it.open, it.format])));
    let expected = json!({
        "id": [[], false, null],
        "n": [[], false, null],
        "m_tier": [["gold", "silver"], false, null],
        "m_level": [[-1, 10], false, null],
        "m_since": [[], false, "unix-millis"],
        "m_tag": [["new"], true, null],
        "m_next": [["gold", "silver"], false, null],
        "next": [["gold", "silver", "none"], false, null],
        "at": [[], false, "unix-millis"],
        "later": [[], false, null],
        "either": [[], false, null],
    });
    assert_eq!(Value::from_iter(found), expected);
}
