//! Params, fields and types.

use crate::{END, TIMER, finds, flow, presence, uses};

const FAILED_BRANCH: &str = "lookup_failed_branch_references_result";
const COLLISION: &str = "lookup_result_field_collision";
const MISMATCH: &str = "lookup_param_type_mismatch";

fn calling(service: &str, lookup: &str, params: &str) -> String {
    let node = format!(
        "id: b, kind: lookup, service: {service}, lookup: {lookup}, lookup_ref: q, params: \
         {{{params}}}"
    );
    flow(&[&presence("a", "p"), &node, END], "in a b end")
}

#[test]
fn each_declared_param_is_bound_and_no_other() {
    let found = finds(
        &calling("players", "presence", "tenant_id: {field: id}"),
        &[("lookup_param_missing", "presence"), ("lookup_param_undeclared", "tenant_id")],
    );
    assert_eq!(found[1].message, r#"lookup "presence" does not declare a param named "tenant_id""#);
    assert_eq!(found[1].node.as_deref(), Some("b"));
}

#[test]
fn an_unknown_lookup_is_one_finding_however_its_results_are_used() {
    let node = presence("a", "p");
    for (right, wrong) in [("players", "player"), ("presence", "presense")] {
        let found = finds(
            &flow(&[&node.replace(right, wrong), &uses("u", "p_on")], "in a u"),
            &[("lookup_unknown", wrong)],
        );
        assert_eq!(found[0].help, Some(format!("did you mean {right:?}?")));
    }
}

#[test]
fn the_declaration_and_the_ref_must_be_valid() {
    finds(&calling("players", "lax", "id: {field: id}"), &[("lookup_declaration_invalid", "lax")]);
    finds(&flow(&[&presence("a", "my-ref"), END], "in a end"), &[("lookup_ref_invalid", "my-ref")]);
}

#[test]
fn a_result_is_there_after_ok_alone() {
    let nodes = [&presence("a", "p"), &*uses("u", "p_on"), END];
    finds(&flow(&nodes, "in a u, a:failed end"), &[]);
    finds(&flow(&nodes, "in a:failed end u"), &[(FAILED_BRANCH, "p_on")]);
    finds(&flow(&nodes, "in a u, a:failed end u"), &[(FAILED_BRANCH, "p_on")]);
    finds(&flow(&nodes, "in a u, in end u"), &[("field_unavailable", "p_on")]);
    finds(&flow(&nodes, "in u a end"), &[("field_unavailable", "p_on")]);
    finds(
        &flow(
            &[&presence("a", "p"), "id: c, kind: condition, cel: n > 1 && p_on"],
            "in a:failed c",
        ),
        &[(FAILED_BRANCH, "n > 1 && p_on")],
    );
}

#[test]
fn a_retry_a_fallback_and_a_default_each_make_a_result_safe() {
    let (first, user) = (presence("a", "p"), uses("u", "p_on"));
    finds(&flow(&[&first, TIMER, &user], "in a:failed timer a u"), &[]);
    finds(&flow(&[&first, &presence("b", "p"), &user], "in a:failed b u, a u"), &[]);
    finds(
        &flow(
            &[&first, "id: m, kind: mapping, outputs: {p_on: {cel: 'false'}}", &user],
            "in a:failed m u, a u",
        ),
        &[],
    );
}

#[test]
fn a_collision_is_a_field_that_any_path_provides() {
    let (mapping, condition) =
        ("id: m, kind: mapping, outputs: {p_on: {field: n}}", "id: c, kind: condition, cel: n > 1");
    let found =
        finds(&flow(&[mapping, &presence("a", "p"), END], "in m a end, in a"), &[(COLLISION, "p")]);
    assert_eq!(
        found[0].message,
        r#"result field "p_on" collides with a field that node "m" already provides"#
    );
    finds(&flow(&[mapping, &presence("a", "p")], "in a m"), &[]);

    let nodes = [condition, &presence("a", "p"), &presence("b", "p"), &uses("u", "p_on")];
    finds(&flow(&nodes, "in c:true a u, c:false b u"), &[]);
    finds(&flow(&nodes, "in c a b u"), &[(COLLISION, "p"), (COLLISION, "p")]);
}

#[test]
fn a_binding_has_its_params_type() {
    for fits in
        ["{field: n}", "{cel: 1.5}", "{cel: 'double(id)'}", "{cel: 'p_on ? double(n) : 0.5'}"]
    {
        finds(&calling("players", "rank", &format!("score: {fits}")), &[]);
    }
    finds(&calling("players", "rank", "score: {field: id}"), &[(MISMATCH, "id")]);
    for unfit in ["n + 1", "n > 1", "7", "size(id)"] {
        finds(
            &calling("players", "presence", &format!("id: {{cel: {unfit}}}")),
            &[(MISMATCH, unfit)],
        );
    }
}

#[test]
fn an_optional_result_needs_a_default_to_be_a_param() {
    finds(
        &calling("players", "presence", "id: {cel: 'p_on ? p_site : id'}"),
        &[(MISMATCH, "'p_on ? p_site : id'")],
    );
    for straight in ["field", "cel"] {
        let found = finds(
            &calling("players", "presence", &format!("id: {{{straight}: p_site}}")),
            &[(MISMATCH, "p_site")],
        );
        assert!(found[0].message.contains("may be absent"));
    }
    finds(&calling("players", "presence", r#"id: {cel: 'p_site == null ? "none" : p_site'}"#), &[]);
}

#[test]
fn a_mappings_output_has_the_type_of_each_path() {
    let nodes = [
        "id: x, kind: mapping, outputs: {id: {cel: n * 2}}",
        "id: y, kind: mapping, outputs: {other: {field: id}}",
        &presence("a", "p").replace("field: id", "field: other"),
        END,
    ];
    finds(&flow(&nodes, "in y x a end"), &[]);
    let found = finds(&flow(&nodes, "in x y a end, in y"), &[(MISMATCH, "other")]);
    assert!(found[0].message.ends_with("is int or string"), "{}", found[0].message);
}

#[test]
fn an_expression_that_can_never_work_is_found() {
    let cases = [
        ("id + n == id", "expression_invalid"),
        ("id == 7", "expression_invalid"),
        ("n && true", "expression_invalid"),
        ("id - id == id", "expression_invalid"),
        ("size(n) > 1", "expression_invalid"),
        ("id.size > 1", "expression_invalid"),
        ("(id + 1).size() > 0", "expression_invalid"),
        ("1 / 0 > 0", "expression_invalid"),
        ("n >", "expression_invalid"),
        ("n + 1", "condition_not_bool"),
        ("id == eu", "field_unavailable"),
    ];
    for (cel, code) in cases {
        finds(&flow(&[&format!("id: c, kind: condition, cel: {cel}")], "in c"), &[(code, cel)]);
    }
}

#[test]
fn a_fault_elsewhere_hides_no_finding_that_it_cannot_have_caused() {
    let other = presence("b", "p").replace("players", "other");
    let nodes = [&presence("a", "p_q"), &*other, &uses("u", "p_q_gone")];
    finds(
        &flow(&nodes, "in a b u"),
        &[("lookup_unknown", "other"), ("field_unavailable", "p_q_gone")],
    );

    let text = calling("players", "presence", "extra: {field: id}")
        .replace("lookup_ref: q", "note: x, lookup_ref: q");
    finds(
        &text,
        &[
            ("lookup_param_missing", "presence"),
            ("key_unknown", "note"),
            ("lookup_param_undeclared", "extra"),
        ],
    );
}

#[test]
fn a_retry_does_not_collide_with_itself_beside_another_provider() {
    let nodes = [&presence("a", "p"), &*presence("b", "p"), TIMER, END];
    finds(&flow(&nodes, "in a timer a:failed end, in b end"), &[("lookup_pin_replayed", "a")]);
    let found = finds(
        &flow(&nodes, "in b a timer a:failed end"),
        &[("lookup_pin_replayed", "a"), (COLLISION, "p"), (COLLISION, "p")],
    );
    assert!(found[1].message.contains(r#"node "b""#));
}
