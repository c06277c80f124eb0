//! Each schema is read by its own draft.

use serde_json::{Value, json};

use crate::Project;
use crate::diff_schemas::{a, and, changes, diff};

pub const DRAFTS: [&str; 5] = [
    "http://json-schema.org/draft-04/schema#",
    "http://json-schema.org/draft-06/schema#",
    "http://json-schema.org/draft-07/schema#",
    "https://json-schema.org/draft/2019-09/schema",
    "https://json-schema.org/draft/2020-12/schema",
];

fn in_draft(draft: usize, schema: &Value) -> Value {
    and(schema.clone(), json!({"$schema": DRAFTS[draft]}))
}

#[test]
fn a_move_to_a_draft_that_reads_a_keyword_differently_breaks() {
    for (schema, reads_it, ignores_it) in [
        (json!({"const": 1}), 1, 0),
        (json!({"propertyNames": {"maxLength": 2}}), 1, 0),
        (json!({"if": {"type": "string"}, "then": {"minLength": 2}}), 2, 1),
        (json!({"dependentRequired": {"a": ["b"]}}), 3, 2),
        (json!({"unevaluatedProperties": false}), 3, 2),
        (json!({"prefixItems": [{"type": "string"}]}), 4, 3),
        (json!({"dependencies": {"a": ["b"]}}), 2, 4),
    ] {
        let [reading, ignoring] = [reads_it, ignores_it].map(|draft| in_draft(draft, &schema));
        assert_eq!(diff(&reading, &ignoring).0, 1, "{schema}");
        changes(ignoring, in_draft(reads_it, &json!({})), &[]);

        // A pointer leads into an embedded resource, which has a draft of its own.
        let embedded = |draft| {
            let id = json!({"$id": "urn:inner", "id": "urn:inner", "allOf": [schema]});
            json!({"$ref": "#/$defs/inner/allOf/0", "$defs": {"inner": in_draft(draft, &id)}})
        };
        assert_eq!(diff(&embedded(reads_it), &embedded(ignores_it)).0, 1, "{schema}");
    }
}

#[test]
fn with_no_draft_named_every_drafts_keywords_count() {
    let needs = |name: &str| json!({"dependencies": {"a": [name]}});
    changes(needs("b"), needs("c"), &["change_unjudged@$/dependentRequired"]);
}

#[test]
fn the_same_rule_in_another_drafts_spelling_is_no_change() {
    for (old_draft, old, new) in [
        (0, json!({"minimum": 3, "exclusiveMinimum": true}), json!({"exclusiveMinimum": 3})),
        (0, json!({"maximum": 3, "exclusiveMaximum": false}), json!({"maximum": 3})),
        (0, json!({"id": "urn:a"}), json!({"$id": "urn:b"})),
        (2, json!({"dependencies": {"a": ["b"]}}), json!({"dependentRequired": {"a": ["b"]}})),
    ] {
        changes(in_draft(old_draft, &old), in_draft(4, &new), &[]);
    }
}

#[test]
fn a_keyword_that_no_validator_reads_is_a_warning_and_openapis_are_named() {
    let described = |version: u8| json!({"self": {"version": version}, "javaType": version});
    changes(described(1), described(2), &["ignored_keyword_changed@#"]);

    changes(a(json!({})), a(json!({"nullable": false})), &[]);
    changes(a(json!({})), a(json!({"nullable": true})), &["nullability_changed@$.a/nullable"]);
    let by = |tag: &str| json!({"type": "object", "discriminator": {"propertyName": tag}});
    changes(by("kind"), by("type"), &["change_unjudged@$/discriminator"]);
    changes(json!({"type": "object"}), by("type"), &["change_unjudged@$/discriminator"]);
}

#[test]
fn dynamic_references_and_meta_schemas_are_followed_or_named() {
    let list = |ty: &str| {
        let node = json!({"$dynamicAnchor": "node", "type": ty});
        in_draft(4, &and(a(json!({"$dynamicRef": "#node"})), json!({"$defs": {"N": node}})))
    };
    changes(list("string"), list("string"), &[]);
    changes(list("string"), list("integer"), &["type_changed@$.a"]);

    let extended = |title: &str| {
        let inner = json!({"$id": "urn:inner", "$dynamicAnchor": "node"});
        let inner = and(a(json!({"$dynamicRef": "#node"})), inner);
        json!({
            "title": title, "$dynamicAnchor": "node", "$ref": "urn:inner", "$defs": {"I": inner},
        })
    };
    changes(extended("one"), extended("one"), &[]);
    changes(extended("one"), extended("two"), &["change_unjudged@#/$defs/I/properties/a"]);

    let holding = |draft: usize| a(json!({"$ref": DRAFTS[draft]}));
    (0..DRAFTS.len()).for_each(|draft| changes(holding(draft), holding(draft), &[]));
    changes(holding(2), holding(4), &["change_unjudged@$.a/$ref"]);
}

#[test]
fn a_file_url_with_a_bare_name_leads_to_a_file_of_the_folder() {
    let project = Project::new();
    for (folder, ty) in [("old", "string"), ("new", "integer")] {
        let common = json!({"required": ["x"], "definitions": {"Id": {"type": ty}}});
        let event = a(json!({"$ref": "file://common.json#/definitions/Id"}));
        project.write(&format!("{folder}/common.json"), common);
        project.write(&format!("{folder}/event.json"), event);
    }
    project.finds("diff old old", 0, &[]);
    project.finds("diff old new", 1, &["type_changed@event.json:$.a"]);
}
