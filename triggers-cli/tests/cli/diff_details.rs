//! `triggers diff` on what a field's values mean: an enum's values, and an adapter's format.

use serde_json::{Value, json};

use crate::{Project, findings, ids};

const DIFF: &str = "diff old.json new.json";
const PARAMS: &str = "params";
const RESULTS: &str = "result_fields";

/// A manifest whose lookup has the param `tier` and the result `tier`, with details in one list.
fn manifest(list: &str, details: &Value) -> Value {
    let is_int = details["values"][0].is_number() || details["format"].is_string();
    let ty = if is_int { "int" } else { "string" };
    let fields = json!([{"name": "tier", "type": ty, "required": true}]);
    json!({
        "service": "club",
        "supports_nodes": ["lookup"],
        "runtime_lookups": [{"name": "rank", "params": fields, "result_fields": fields}],
        "field_details": {"rank": {list: {"tier": details}}},
    })
}

fn without_details(mut manifest: Value) -> Value {
    manifest.as_object_mut().unwrap().remove("field_details");
    manifest
}

fn project(old: &Value, new: &Value) -> Project {
    let project = Project::new();
    project.write("old.json", format!("{old:#}")).write("new.json", format!("{new:#}"));
    project
}

fn changed(list: &str, old: &Value, new: &Value) -> Project {
    project(&manifest(list, old), &manifest(list, new))
}

fn of(values: &[&str]) -> Value {
    json!({"values": values})
}

fn with(flag: &str, values: &[&str]) -> Value {
    json!({"values": values, flag: true})
}

#[test]
fn each_change_has_its_class_and_an_id_that_acknowledges_it() {
    let (one, two) = (of(&["a"]), of(&["a", "b"]));
    let numbered = |a: u8, b: u8| json!({"values": [1, 2], "variants": {"A": a, "B": b}});
    let format = |name: &str| json!({"format": name});
    let cases = [
        (PARAMS, &one, &two, 0, vec!["param_value_added@=b"]),
        (PARAMS, &two, &one, 1, vec!["param_value_removed@=b"]),
        (PARAMS, &two, &with("catch_all", &["a", "b"]), 0, vec!["param_value_added@/others"]),
        (PARAMS, &with("catch_all", &["a"]), &one, 1, vec!["param_value_removed@/others"]),
        (
            PARAMS,
            &with("catch_all", &["a", "b"]),
            &with("catch_all", &["a"]),
            1,
            vec!["param_value_removed@=b"],
        ),
        (PARAMS, &one, &of(&["b"]), 1, vec!["param_value_removed@=a", "param_value_added@=b"]),
        (RESULTS, &two, &one, 1, vec!["result_value_removed@=b"]),
        (RESULTS, &one, &two, 1, vec!["result_value_added@=b"]),
        (RESULTS, &with("catch_all", &["a"]), &two, 0, vec!["result_value_added@=b"]),
        // Callers that are running have the enum without the catch-all.
        (RESULTS, &one, &with("catch_all", &["a", "b"]), 1, vec!["result_value_added@=b"]),
        (RESULTS, &one, &with("open", &["a"]), 1, vec!["result_value_added@/others"]),
        (RESULTS, &with("open", &["a"]), &one, 1, vec!["result_value_removed@/others"]),
        (RESULTS, &of(&["a", "b \n"]), &one, 1, vec![r#"result_value_removed@="b \n""#]),
        (RESULTS, &two, &of(&["b", "a"]), 0, vec![]),
        (
            PARAMS,
            &json!({"values": [1]}),
            &json!({"values": [2]}),
            1,
            vec!["param_value_removed@=1", "param_value_added@=2"],
        ),
        (
            PARAMS,
            &numbered(1, 2),
            &numbered(2, 1),
            1,
            vec!["value_renumbered@=1", "value_renumbered@=2"],
        ),
        (
            PARAMS,
            &numbered(1, 2),
            &json!({"values": [1, 2], "variants": {"A": 1, "C": 2}}),
            0,
            vec![],
        ),
        (PARAMS, &format("unix-seconds"), &format("unix-millis"), 1, vec!["format_changed@"]),
        (RESULTS, &format("unix-seconds"), &format("unix-millis"), 1, vec!["format_changed@"]),
    ];
    for (list, old, new, code, changes) in cases {
        let in_field = |id: &&str| id.replace('@', &format!("@rank.{list}.tier"));
        let expected: Vec<_> = changes.iter().map(in_field).collect();
        let expected: Vec<_> = expected.iter().map(String::as_str).collect();
        let project = changed(list, old, new);
        let report = project.finds(DIFF, code, &expected);
        assert_eq!(report["reregisters"], false);
        project.write("ids.txt", expected.join("\n"));
        project.finds(&format!("{DIFF} --acknowledge-file ids.txt"), 0, &expected);
    }
}

#[test]
fn a_rename_says_what_the_value_may_have_become() {
    let (_, report) = changed(RESULTS, &of(&["gold"]), &of(&["premium"])).report(DIFF);
    let change = r#"no longer sends "gold"; it may have become "premium""#;
    let message = format!(r#"result field "tier" of lookup "rank" {change}"#);
    assert_eq!(findings(&report)[0]["message"], message);
}

#[test]
fn details_that_appear_are_no_change_and_details_that_disappear_are_a_warning() {
    for list in [PARAMS, RESULTS] {
        for details in [of(&["a"]), json!({"format": "unix-millis"})] {
            let (has, lacks) =
                (manifest(list, &details), without_details(manifest(list, &details)));
            let report = project(&lacks, &has).finds(DIFF, 0, &[]);
            assert_eq!(
                [&report["verdict"], &report["reregisters"]],
                [&json!("unchanged"), &json!(false)]
            );
            let id = format!("details_removed@rank.{list}.tier");
            let report = project(&has, &lacks).finds(DIFF, 0, &[&id]);
            assert_eq!(findings(&report)[0]["severity"], "warning");
        }
    }
}

#[test]
fn a_field_that_is_removed_or_changes_its_type_is_one_change() {
    let old = manifest(PARAMS, &of(&["a"]));
    let mut new = manifest(PARAMS, &json!({"values": [1]}));
    new["runtime_lookups"][0][RESULTS] = old["runtime_lookups"][0][RESULTS].clone();
    project(&old, &new).finds(DIFF, 1, &["type_changed@rank.params.tier"]);
    new["runtime_lookups"][0][PARAMS] = json!([]);
    project(&old, &without_details(new)).finds(DIFF, 1, &["param_removed@rank.params.tier"]);
}

fn flow(bound: &str, condition: &str) -> String {
    format!(
        "nodes:
  - {{id: start, kind: source, fields: {{id: string}}}}
  - id: look
    kind: lookup
    service: club
    lookup: rank
    lookup_ref: rank
    params: {{tier: {{cel: '\"{bound}\"'}}}}
  - {{id: test, kind: condition, cel: '{condition}'}}
edges:
  - {{source: start, target: look}}
  - {{source: look, target: test}}
"
    )
}

#[test]
fn the_flows_that_use_a_value_that_is_gone_are_named_once() {
    let effects = |project: Project| {
        project
            .write("flows/gold.yaml", flow("gold", r#"rank_tier == "gold""#))
            .write("flows/list.yaml", flow("tin", r#"rank_tier in ["tin", "gold"]"#))
            .write("flows/tin.yaml", flow("tin", r#""tin" != rank_tier"#))
            .write("flows/typo.yaml", flow("glod", r#"rank_tier == "glod""#));
        let (_, report) = project.report(&format!("{DIFF} --flows flows"));
        let of_flows = ids(&report).into_iter().filter(|id| id.starts_with("flow_"));
        of_flows.map(|id| id.replace("flow_would_fail@flows/", "")).collect::<Vec<_>>()
    };
    let (both, tin) = (["tin", "gold"], ["tin"]);
    assert_eq!(effects(changed(PARAMS, &of(&both), &of(&tin))), ["gold.yaml:look"]);
    assert_eq!(
        effects(changed(RESULTS, &of(&both), &of(&tin))),
        ["gold.yaml:test", "list.yaml:test"]
    );
    // The release check lets this pass, and the value is now read as the catch-all.
    let [old, new] = [&both[..], &tin].map(|values| with("catch_all", values));
    assert_eq!(effects(changed(PARAMS, &old, &new)), ["gold.yaml:look"]);
    assert_eq!(effects(changed(PARAMS, &old, &of(&both))), ["typo.yaml:look"]);

    let listed = manifest(RESULTS, &of(&both));
    assert_eq!(effects(project(&without_details(listed.clone()), &listed)), [""; 0]);

    // This manifest has details, so a param with none took any value.
    let mut narrowed = listed.clone();
    narrowed["field_details"]["rank"][PARAMS]["tier"] = of(&both);
    assert_eq!(effects(project(&listed, &narrowed)), ["typo.yaml:look"]);
}

#[test]
fn a_flow_that_uses_a_number_whose_variant_has_changed_is_named() {
    let [old, new] = [[1, 2], [2, 1]]
        .map(|[a, b]| json!({"values": [a, b, 3], "variants": {"A": a, "B": b, "C": 3}}));
    for (number, is_named) in [(1, true), (3, false)] {
        let project = changed(RESULTS, &old, &new);
        project
            .write("f.yaml", flow("", &format!("rank_tier == {number}")).replace(r#"'""'"#, "0"));
        let (_, report) = project.report(&format!("{DIFF} --flows f.yaml"));
        assert_eq!(ids(&report).contains(&"flow_would_fail@f.yaml:test"), is_named, "{report:#}");
    }
}

#[test]
fn a_format_in_place_of_an_enum_is_a_change_of_meaning() {
    let (numbers, time) = (json!({"values": [1, 2]}), json!({"format": "unix-seconds"}));
    for (old, new) in [(&numbers, &time), (&time, &numbers)] {
        changed(PARAMS, old, new).finds(DIFF, 1, &["format_changed@rank.params.tier"]);
    }
}

#[test]
fn a_service_that_no_longer_supports_lookup_nodes_breaks_its_flows() {
    let old = manifest(PARAMS, &of(&["a"]));
    let mut new = old.clone();
    new["supports_nodes"] = json!(["action"]);
    project(&old, &new).finds(DIFF, 1, &["declaration_invalid@supports_nodes"]);
    project(&new, &old).finds(DIFF, 0, &["outside_lookups@supports_nodes"]);
}

#[test]
fn a_flow_that_is_too_large_to_check_does_not_pass() {
    let project = changed(PARAMS, &of(&["a"]), &of(&["a", "b"]));
    // Its nodes, times the fields that they add, are past the limit.
    let fields = Vec::from_iter((0..500).map(|n| format!("f{n}: int"))).join(", ");
    let mut flow = format!("nodes:\n- {{id: n0, kind: source, fields: &all {{{fields}}}}}\n");
    for n in 1..5000 {
        let keys = if n < 401 { "kind: source, fields: *all" } else { "kind: action" };
        flow += &format!("- {{id: n{n}, {keys}}}\n");
    }
    project.write("large.yaml", flow);
    let expected = ["param_value_added@rank.params.tier=b", "change_unjudged@large.yaml:"];
    project.finds(&format!("{DIFF} --flows large.yaml"), 1, &expected);
}
