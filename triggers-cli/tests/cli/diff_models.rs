//! Changes to the types that an SDK generates, and the ids that name changes.

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::diff_schemas::{a, and, changes, diff, shared};
use crate::{PRESENCE, Project, ids};

fn model(field: &str, ty: &str) -> Value {
    json!({"type": "object", "title": "M", "properties": {field: {"type": ty}}})
}

#[test]
fn a_model_beside_a_wider_variant_is_still_compared() {
    let beside_any = |model: Value| json!({"anyOf": [model, {"type": "object"}]});
    let old = beside_any(model("id", "string"));
    changes(old.clone(), beside_any(model("id", "integer")), &["type_changed@$(M).id"]);
    let renamed = ["field_removed@$(M).id", "optional_field_added@$(M).key"];
    changes(old.clone(), beside_any(model("key", "string")), &renamed);
    changes(old.clone(), json!({"type": "object"}), &["variant_removed@$(M)"]);
    changes(json!({"type": "object"}), old, &[]);

    let listed = |ty| json!({"anyOf": [{"type": "array", "items": model("id", ty)}, {}]});
    changes(listed("string"), listed("integer"), &["type_changed@$([M])[].id"]);
}

#[test]
fn a_variant_that_another_covers_is_no_change_unless_the_union_is_exclusive() {
    let list = |ty: &str| json!({"type": "array", "items": {"type": ty}});
    let both = json!([list("integer"), list("number")]);
    changes(list("number"), json!({"anyOf": both}), &[]);
    changes(json!({"anyOf": both}), list("number"), &[]);
    assert_eq!(diff(&list("integer"), &json!({"anyOf": both})).0, 1);
    assert_eq!(diff(&list("number"), &json!({"oneOf": both})).0, 1);
}

#[test]
fn a_definition_that_nothing_refers_to_is_compared_by_its_name() {
    let with = |name: &str, ty| and(a(json!({})), json!({"$defs": {name: model("id", ty)}}));
    changes(with("M", "string"), with("M", "integer"), &["type_changed@M.id"]);
    changes(with("M", "string"), with("N", "string"), &["schema_added@N", "schema_removed@M"]);

    let bare = json!({"type": "object", "$defs": {"M": model("id", "string")}});
    let used = and(bare.clone(), a(json!({"$ref": "#/$defs/M"})));
    changes(bare, used, &["optional_field_added@$.a"]);
}

#[test]
fn a_change_gets_the_findings_that_describe_it_and_no_others() {
    let closed = json!({"additionalProperties": false, "patternProperties": {"^tmp_": {}}});
    let closed = and(closed, json!({"type": "object"}));
    let with_a_field = and(a(json!({})), closed.clone());
    changes(closed, with_a_field, &["closed_object_extended@$.a"]);

    let branch = |key: &str| json!({"properties": {key: {}}, "required": [key]});
    let (one, two) = (json!([branch("van")]), json!([branch("van"), branch("bike")]));
    changes(json!({"oneOf": one}), json!({"oneOf": two}), &["variant_added@$(bike)"]);

    let nested = a(json!({"properties": {"_y": {}}}));
    changes(a(json!({})), nested, &["lane_key_declared@_y", "optional_field_added@$.a._y"]);
}

#[test]
fn an_id_names_exactly_one_change() {
    let deep = |first: &str, ty| {
        let chain = shared(200, ty, |next| json!({"properties": {"step": next}}));
        json!({"properties": {first: {"$ref": "#/$defs/d0"}}, "$defs": chain["$defs"]})
    };
    let dotted =
        |ty: &str| json!({"properties": {"x.a": {"type": ty}, "x": a(json!({"type": ty}))}});
    let unnamed =
        |most| json!({"anyOf": [{"minLength": 9}, {"maxLength": most}, {"pattern": "a"}]});
    let pairs = [
        (deep("x", "string"), deep("x", "integer")),
        (deep("y", "string"), deep("y", "integer")),
        (dotted("string"), dotted("integer")),
        (json!({"enum": [0, "a"]}), json!({"enum": [0, "a", 1, "1"]})),
        (unnamed(2), unnamed(3)),
    ];
    let mut seen = HashSet::new();
    for (old, new) in pairs {
        for id in ids(&diff(&old, &new).1) {
            assert!(seen.insert(id.to_owned()), "{id}");
        }
    }
    assert_eq!(seen.len(), 7, "{seen:#?}");

    let mut manifest: Value = serde_json::from_str(PRESENCE).unwrap();
    for param in manifest["runtime_lookups"][0]["params"].as_array_mut().unwrap() {
        param["required"] = false.into();
    }
    let id = |param| format!("declaration_invalid@presence.params.{param}/optional_param");
    let (first, second) = (id("player_id"), id("tenant_id"));
    let project = Project::new();
    project.write("old", PRESENCE).write("new", manifest);
    project.finds(&format!("diff old new --acknowledge {first}"), 1, &[&first, &second]);
}

#[test]
fn a_schema_too_dense_to_hold_is_refused() {
    let project = Project::new();
    project.write("a.json", format!(r#"{{"allOf": [{}{{}}]}}"#, "{},".repeat(200_000)));
    project.cannot("diff a.json a.json", "past the limit of 200000 JSON objects");
}

#[test]
fn a_break_does_not_hide_behind_a_first_default_a_mapping_or_a_second_pattern() {
    let defaults = |last: u8| a(json!({"anyOf": [{"default": "x"}, {"default": last}]}));
    changes(defaults(1), defaults(2), &["default_changed@$.a"]);

    let mapped = |first: &str, second: &str| {
        let models = ["x", "y"].map(|tag| a(json!({"const": tag})));
        let mapping = json!({"x": first, "y": second});
        json!({"anyOf": models, "discriminator": {"propertyName": "a", "mapping": mapping}})
    };
    changes(mapped("X", "Y"), mapped("Renamed", "Y"), &[]);
    changes(mapped("X", "Y"), mapped("Y", "X"), &["change_unjudged@$/discriminator"]);

    let patterns =
        |ty: &str| json!({"patternProperties": {"^a": {"type": ty}, "^b": {"type": ty}}});
    changes(patterns("string"), patterns("null"), &["type_changed@${^a}", "type_changed@${^b}"]);
}

#[test]
fn a_file_is_never_passed_as_something_that_it_is_not() {
    let project = Project::new();
    for (side, ty) in [("old", "string"), ("new", "integer")] {
        project.write(&format!("{side}/a.json"), json!({"service": "s", "type": ty}));
        project.write(&format!("{side}/manifest.json"), json!({"schema_version": "1", "type": ty}));
    }
    project.finds("diff old new", 1, &["type_changed@a.json:$", "type_changed@manifest.json:$"]);
    project.write("api", r#"{"openapi": "3.1.0"}"#).cannot("diff api api", "not a JSON Schema");

    project.write("a", PRESENCE).write("b", PRESENCE.replace("result_fields", "resultFields"));
    project.finds("diff a b", 1, &["declaration_invalid@resultFields/key_misspelled"]);
}
