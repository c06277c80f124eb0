//! `triggers diff` on JSON Schemas, as Pydantic and schemars write them.

use std::io::ErrorKind;
use std::net::TcpListener;

use serde_json::{Map, Value, json};

use crate::{Project, findings, ids};

pub fn diff(old: &Value, new: &Value) -> (i32, Value) {
    Project::new()
        .write("old.json", format!("{old:#}"))
        .write("new.json", format!("{new:#}"))
        .report("diff old.json new.json")
}

#[track_caller]
pub fn changes(old: Value, new: Value, expected: &[&str]) {
    let (code, report) = diff(&old, &new);
    let is_compatible = |id: &&str| {
        ["optional_field_added", "lane_key_", "key_not_", "schema_added", "ignored_"]
            .iter()
            .any(|code| id.starts_with(code))
    };
    assert!(findings(&report).iter().all(|finding| finding["line"].is_u64()), "{report:#}");
    assert_eq!(
        (code, ids(&report)),
        (i32::from(!expected.iter().all(is_compatible)), expected.to_vec()),
        "{old}\n{new}\n{report:#}"
    );
}

/// An object with the one optional field `a`.
pub fn a(schema: Value) -> Value {
    json!({"type": "object", "properties": {"a": schema}})
}

pub fn and(mut schema: Value, more: Value) -> Value {
    schema.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    schema
}

fn tagged(tag: &str, fields: Value) -> Value {
    json!({
        "type": "object",
        "properties": and(json!({"kind": {"const": tag, "type": "string"}}), fields),
        "required": ["kind"],
    })
}

/// Each row links the report that it stands for. Its verdict is model-labelled.
#[test]
fn changes_that_other_tools_misjudge() {
    let reasons: [&[&str]; 7] = [
        &[],
        &["type_changed@$.usage{}.n"],
        &["constraint_changed@$.site/enum"],
        &[],
        &["optional_field_added@$.attempt"],
        &[
            "field_removed@$.kind",
            "optional_field_added@$.note",
            "optional_field_added@$.result_kind",
        ],
        &["change_unjudged@$/dependentRequired"],
    ];
    let rows: Vec<Value> = include_str!("schema-changes.jsonl")
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert_eq!(rows.len(), reasons.len());
    for (row, reasons) in rows.iter().zip(reasons) {
        let (code, report) = diff(&row["old"], &row["new"]);
        assert_eq!(
            (code, ids(&report)),
            (i32::from(row["verdict"] == "breaking"), reasons.to_vec()),
            "{row}"
        );
    }
}

#[test]
fn equivalent_spellings_are_no_change() {
    let (text, none) = (json!({"type": "string"}), json!({"type": "null"}));
    let (cat, dog) =
        (tagged("cat", json!({"lives": {"type": "integer"}})), tagged("dog", json!({})));
    let groups = [
        vec![
            json!({"type": ["string", "null"]}),
            json!({"anyOf": [none, text], "default": null}),
            json!({"oneOf": [text, none]}),
            json!({"anyOf": [{"anyOf": [text]}, {"const": null}, {"const": "x"}]}),
        ],
        vec![
            json!({"enum": ["a", "b"]}),
            json!({"type": "string", "enum": ["b", "a"]}),
            json!({
                "oneOf": [{"const": "a", "description": "A"}, {"type": "string", "enum": ["b"]}]
            }),
        ],
        vec![json!({"enum": [1, 2]}), json!({"type": "integer", "enum": [2.0, 1, 1.5]})],
        vec![
            json!({"type": "integer", "minimum": 1}),
            json!({"type": "integer", "exclusiveMinimum": 0.0}),
            json!({
                "allOf": [{"type": "number", "minimum": -5}, {"type": "integer", "minimum": 0.5}]
            }),
        ],
        vec![json!({"type": "number"}), json!({"type": ["integer", "number"], "minLength": 3})],
        vec![json!({"type": "boolean"}), json!({"enum": [true, false]})],
        vec![
            json!(true),
            json!({}),
            json!({
                "title": "A",
                "description": "d",
                "examples": [1],
                "deprecated": true,
                "x-order": 1,
                "$comment": "c",
            }),
        ],
        vec![
            json!({"type": "object"}),
            json!({
                "type": "object", "additionalProperties": true, "properties": {}, "required": [],
            }),
            json!({"type": ["object"], "additionalProperties": {}}),
        ],
        vec![
            json!({"type": "array"}),
            json!({"type": "array", "items": {}, "minItems": 0, "uniqueItems": false}),
        ],
        vec![
            json!({"oneOf": [cat, dog], "discriminator": {"propertyName": "kind"}}),
            json!({"anyOf": [dog, cat, dog]}),
        ],
        vec![
            and(a(text.clone()), json!({"additionalProperties": false})),
            json!({"allOf": [a(text.clone())], "unevaluatedProperties": false}),
        ],
        vec![
            json!({"not": {"type": ["string", "null"]}}),
            json!({"not": {"anyOf": [text, none], "title": "T"}}),
        ],
    ];
    for group in groups {
        for other in &group[1..] {
            changes(a(group[0].clone()), a(other.clone()), &[]);
            changes(a(other.clone()), a(group[0].clone()), &[]);
        }
    }
}

#[test]
fn references_are_followed_with_their_siblings() {
    let inline = a(json!({"type": "string", "maxLength": 3, "default": "x"}));
    let by = |reference: Value, definitions: &str| {
        and(a(reference), json!({definitions: {"A/é": {"type": "string", "$anchor": "text"}}}))
    };
    let siblings = json!({"maxLength": 3, "default": "x"});
    for reference in [
        json!({"$ref": "#/$defs/A~1%C3%A9"}),
        json!({"$ref": "#/$defs/A~1é"}),
        json!({"$ref": "#text"}),
        json!({"allOf": [{"$ref": "#text"}]}),
    ] {
        changes(inline.clone(), by(and(reference, siblings.clone()), "$defs"), &[]);
    }
    changes(
        inline.clone(),
        by(json!({"$ref": "#text", "maxLength": 4, "default": "x"}), "$defs"),
        &["constraint_changed@$.a/maxLength"],
    );

    let draft_7 = json!({"$schema": "http://json-schema.org/draft-07/schema#"});
    changes(
        inline,
        and(
            by(and(json!({"$ref": "#/definitions/A~1é"}), siblings), "definitions"),
            draft_7.clone(),
        ),
        &["constraint_changed@$.a/maxLength"],
    );
    changes(
        and(json!({"items": [{"type": "string"}], "additionalItems": false}), draft_7),
        json!({"prefixItems": [{"type": "string"}], "items": false}),
        &[],
    );
}

#[test]
fn recursion_ends_and_hides_nothing() {
    let tree = |name: &str, ty: &str| {
        let reference = json!({"$ref": format!("#/$defs/{name}")});
        let pair =
            and(tagged("pair", json!({"left": reference})), json!({"required": ["kind", "left"]}));
        and(
            reference,
            json!({
                "$defs": {name: {"oneOf": [pair, tagged("leaf", json!({"value": {"type": ty}}))]}}
            }),
        )
    };
    changes(tree("Tree", "string"), tree("Renamed", "string"), &[]);
    changes(
        tree("Tree", "string"),
        tree("Tree", "integer"),
        &[r#"type_changed@$(kind="leaf").value"#],
    );
    changes(a(json!({"$ref": "#"})), a(a(a(json!({"$ref": "#"})))), &[]);
}

#[test]
fn fields_follow_the_contracts_table() {
    let (empty, text) = (json!({"type": "object"}), json!({"type": "string"}));
    let required = and(a(text.clone()), json!({"required": ["a"]}));
    changes(empty.clone(), a(text.clone()), &["optional_field_added@$.a"]);
    changes(empty.clone(), required.clone(), &["required_field_added@$.a"]);
    changes(a(text.clone()), empty.clone(), &["field_removed@$.a"]);
    changes(a(text.clone()), required.clone(), &["field_now_required@$.a"]);
    changes(required.clone(), a(text.clone()), &["field_now_optional@$.a"]);
    changes(
        empty.clone(),
        json!({"type": "object", "properties": {"_trace": {}}}),
        &["lane_key_added@$._trace", "lane_key_declared@_trace"],
    );
    changes(
        empty.clone(),
        a(json!({"properties": {"userId": {}}})),
        &["key_not_snake_case@userId", "optional_field_added@$.a"],
    );
    // A field may have a keyword's name.
    changes(
        json!({"properties": {"title": text}}),
        json!({"properties": {"title": {"type": "integer"}}}),
        &["type_changed@$.title"],
    );

    let (_, report) =
        diff(&required, &json!({"type": "object", "properties": {"b": text}, "required": ["b"]}));
    assert_eq!(findings(&report)[0]["message"], r#"$.a is removed, or renamed to "b""#);
    assert_eq!(
        [&findings(&report)[1]["file"], &findings(&report)[1]["line"]],
        [&json!("new.json"), &json!(3)]
    );
}

#[test]
fn a_new_field_must_suit_what_old_readers_take_for_unknown_keys() {
    let (closed, map) = (
        json!({"type": "object", "additionalProperties": false}),
        json!({"type": "object", "additionalProperties": {"type": "string"}}),
    );
    changes(closed.clone(), and(a(json!({})), closed.clone()), &["closed_object_extended@$.a"]);
    changes(
        map.clone(),
        and(a(json!({"type": "string"})), map.clone()),
        &["optional_field_added@$.a"],
    );
    changes(
        map.clone(),
        and(a(json!({"type": "integer"})), map),
        &["optional_field_added@$.a", "type_changed@$.a"],
    );
    changes(closed.clone(), json!({"type": "object"}), &["extra_keys_changed@$"]);
    changes(json!({"type": "object"}), closed, &["extra_keys_changed@$"]);
}

#[test]
fn narrowing_and_widening_both_break() {
    let cases = [
        (json!({"type": "integer"}), json!({"type": "number"}), "type_changed@$.a"),
        (json!({"type": "string"}), json!({"type": ["string", "integer"]}), "type_changed@$.a"),
        (json!({"type": "string"}), json!({"type": ["string", "null"]}), "nullability_changed@$.a"),
        (json!({"items": {"type": "string"}}), json!({}), "type_changed@$.a[]"),
        (
            json!({"prefixItems": [{}, {"type": "string"}]}),
            json!({"prefixItems": [{}, {"type": "boolean"}]}),
            "type_changed@$.a[1]",
        ),
        (
            json!({"patternProperties": {"^a": {"type": "string"}}}),
            json!({"patternProperties": {"^a": {"type": "null"}}}),
            "type_changed@$.a{}",
        ),
        (json!({"minimum": 0}), json!({"exclusiveMinimum": 0}), "constraint_changed@$.a/minimum"),
        (
            json!({"maximum": 9007199254740992_u64}),
            json!({"maximum": 9007199254740993_u64}),
            "constraint_changed@$.a/maximum",
        ),
        (json!({"maxItems": 3}), json!({}), "constraint_changed@$.a/maxItems"),
        (json!({"pattern": "^a"}), json!({"pattern": "^b"}), "constraint_changed@$.a/pattern"),
        (
            json!({"type": "string", "format": "date"}),
            json!({"type": "string", "format": "date-time"}),
            "constraint_changed@$.a/format",
        ),
        (json!({"default": 2}), json!({"default": 3}), "default_changed@$.a"),
        (json!({"default": 2}), json!({}), "default_changed@$.a"),
        (
            json!({"if": {"items": {}}, "unevaluatedItems": false}),
            json!({"if": {}, "unevaluatedItems": false}),
            "change_unjudged@$.a/unevaluatedItems",
        ),
        (json!({"mystery": 1}), json!({"mystery": 2}), "ignored_keyword_changed@#/properties/a"),
        (
            json!({"not": {"type": "object"}}),
            json!({"not": a(json!({"type": "string"}))}),
            "change_unjudged@$.a/not",
        ),
        (
            json!({"if": {"minimum": 1}, "then": {"maximum": 5}}),
            json!({"if": {"minimum": 1}, "else": {"maximum": 5}}),
            "change_unjudged@$.a/if",
        ),
        (
            json!({"oneOf": [{"type": "integer"}, {"type": "number"}]}),
            json!({"type": "string"}),
            "type_changed@$.a",
        ),
    ];
    for (one, other, id) in cases {
        changes(a(one.clone()), a(other.clone()), &[id]);
        changes(a(other), a(one), &[id]);
    }
}

#[test]
fn enums_and_unions_name_the_member() {
    let (code, report) = diff(&json!({"enum": ["a"]}), &json!({"enum": ["a", "b"]}));
    assert_eq!(
        (code, ids(&report), &report["release"]),
        (1, vec!["enum_value_added@$=b"], &json!("coordinated"))
    );
    changes(json!({"enum": [1, 2]}), json!({"const": 1}), &["enum_value_removed@$=2"]);

    let (cat, dog, bird) =
        (tagged("cat", json!({})), tagged("dog", json!({})), tagged("bird", json!({})));
    changes(
        json!({"oneOf": [cat, dog]}),
        json!({"oneOf": [bird, cat]}),
        &[r#"variant_added@$(kind="bird")"#, r#"variant_removed@$(kind="dog")"#],
    );
    changes(
        json!({"oneOf": [cat, dog]}),
        json!({"oneOf": [tagged("dog", json!({"age": {}})), cat]}),
        &[r#"optional_field_added@$(kind="dog").age"#],
    );

    let external = |name: &str, inner: Value| {
        json!({
            "type": "object",
            "properties": {name: inner},
            "required": [name],
            "additionalProperties": false,
        })
    };
    let with = |inner| {
        json!({
            "oneOf": [{"enum": ["idle"]}, external("run", inner), external("stop", json!({}))]
        })
    };
    changes(
        with(json!({"type": "object"})),
        with(a(json!({}))),
        &["optional_field_added@$(run).run.a"],
    );

    let overlapping =
        [json!({"type": "string", "minLength": 1}), json!({"type": "string", "maxLength": 3})];
    assert!(
        ids(&diff(&json!({"oneOf": overlapping}), &json!({"anyOf": overlapping})).1)
            .iter()
            .any(|id| id.ends_with("/oneOf"))
    );
}

#[test]
fn a_file_of_definitions_alone_is_compared_by_name() {
    let old = json!({"$defs": {"Task": a(json!({"type": "string"})), "Gone": {}}});
    let nested = |ty| json!({"type": "object", "$defs": {"A": {"$defs": {"B": {"type": ty}}}}});
    changes(nested("string"), nested("integer"), &["type_changed@A/B"]);
    changes(
        old,
        json!({"$defs": {"Task": a(json!({"type": "null"})), "New": {}}}),
        &["schema_added@New", "schema_removed@Gone", "type_changed@Task.a"],
    );
}

#[test]
fn what_cannot_be_resolved_is_never_compatible_and_never_fetched() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let remote = format!("http://{}/a.json", listener.local_addr().unwrap());
    for reference in
        [&*remote, &format!("{remote}#/$defs/a"), "new.json", "#/$defs/gone", "#nowhere"]
    {
        let (schema, id) = (a(json!({"$ref": reference})), format!("ref_unresolved@{reference}"));
        changes(schema.clone(), schema.clone(), &[&id]);
        changes(json!({"type": "object"}), schema, &["optional_field_added@$.a", &id]);
    }
    changes(json!({"$schema": remote}), json!({}), &[]);
    assert_eq!(listener.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
    changes(json!({"$ref": "#"}), json!({"$ref": "#"}), &["ref_unresolved@#"]);
    changes(a(json!("string")), a(json!("string")), &["change_unjudged@#/properties/a"]);
}

/// Each definition uses the next twice, so there are 2 to the `depth` paths to the last.
pub fn shared(depth: usize, last: &str, link: impl Fn(Value) -> Value) -> Value {
    let definition = |level: usize| {
        (format!("d{level}"), link(json!({"$ref": format!("#/$defs/d{}", level + 1)})))
    };
    let definitions: Map<_, _> =
        (0..depth).map(definition).chain([(format!("d{depth}"), json!({"type": last}))]).collect();
    json!({"$ref": "#/$defs/d0", "$defs": definitions})
}

#[test]
fn deeply_shared_references_do_not_blow_up() {
    type Link = fn(Value) -> Value;
    let links: [(usize, Link); 4] = [
        (5000, |next| json!({"type": "object", "properties": {"a": next, "b": next}})),
        (300, |next| json!({"allOf": [next, next]})),
        (300, |next| json!({"anyOf": [next, next]})),
        (300, |next| {
            json!({
                "anyOf": [a(next.clone()), {"type": "object", "properties": {"b": next}}]
            })
        }),
    ];
    for (depth, link) in links {
        changes(shared(depth, "string", link), shared(depth, "string", link), &[]);
        let (code, report) = diff(&shared(depth, "string", link), &shared(depth, "null", link));
        assert!(
            code == 1 && ids(&report).iter().all(|id| id.starts_with("type_changed")),
            "{report:#}"
        );
    }
}

#[test]
fn a_schema_past_a_limit_is_not_called_compatible() {
    let deep = shared(5000, "string", |next| json!({"allOf": [next]}));
    let choice = |n: usize| {
        json!({
            "anyOf": [{"required": [format!("a{n}")]}, {"required": [format!("b{n}")]}]
        })
    };
    for schema in [deep, json!({"allOf": (0..40).map(choice).collect::<Vec<_>>()})] {
        let (code, report) = diff(&schema, &schema);
        assert!(code == 1 && ids(&report).iter().all(|id| id.starts_with("change_unjudged@")));
    }
}

#[test]
fn a_union_whose_members_have_names_may_gain_an_optional_field() {
    let with_default_tag = |tag: &str, fields| and(tagged(tag, fields), json!({"required": []}));
    let pets =
        |cat| json!({"oneOf": [with_default_tag("cat", cat), with_default_tag("dog", json!({}))]});
    changes(
        pets(json!({})),
        pets(json!({"age": {}})),
        &[r#"optional_field_added@$(kind="cat").age"#],
    );
    let mut more = pets(json!({}));
    more["oneOf"].as_array_mut().unwrap().push(with_default_tag("eel", json!({})));
    changes(pets(json!({})), more, &[r#"variant_added@$(kind="eel")"#]);

    let flattened = |run| {
        json!({
            "type": "object",
            "oneOf": [
                {"properties": {"run": run}, "required": ["run"]},
                {"properties": {"stop": {}}, "required": ["stop"]},
            ],
            "title": "",
        })
    };
    changes(
        flattened(json!({"type": "object"})),
        flattened(a(json!({}))),
        &["optional_field_added@$(run).run.a"],
    );

    let list = |title: &str, fields: Value| {
        json!({
            "type": "array", "items": {"title": title, "type": "object", "properties": fields},
        })
    };
    let (old, new) = (
        json!([list("A", json!({"a": {}})), list("B", json!({"b": {}}))]),
        json!([list("B", json!({"b": {}, "z": {}})), list("A", json!({"a": {}, "z": {}}))]),
    );
    changes(
        json!({"anyOf": old}),
        json!({"anyOf": new}),
        &["optional_field_added@$([A])[].z", "optional_field_added@$([B])[].z"],
    );
}

#[test]
fn a_default_is_compared_by_what_it_means() {
    let model = |fields: Value, default: Value| {
        a(json!({"type": "object", "properties": fields, "default": default}))
    };
    let old = model(json!({"x": {"default": 0}}), json!({"x": 1}));
    changes(
        old.clone(),
        model(
            json!({"x": {"default": 0}, "y": {}, "z": {"default": 5}}),
            json!({"x": 1, "y": [], "z": 5}),
        ),
        &["optional_field_added@$.a.y", "optional_field_added@$.a.z"],
    );
    changes(old, model(json!({"x": {"default": 0}}), json!({"x": 0})), &["default_changed@$.a"]);
    changes(a(json!({"default": []})), a(json!({})), &[]);
    for empty in [json!([]), json!({})] {
        changes(
            a(json!({"default": null})),
            a(json!({"default": empty})),
            &["default_changed@$.a"],
        );
    }
    changes(a(json!({"default": []})), a(json!({"default": [1]})), &["default_changed@$.a"]);
}

#[test]
fn a_map_does_not_become_a_model_in_silence() {
    let map = json!({"type": "object", "additionalProperties": true});
    changes(map.clone(), a(json!({"type": "integer"})), &["type_changed@$"]);
    changes(map.clone(), and(a(json!({})), map), &["optional_field_added@$.a"]);
    let pattern = json!({"type": "object", "patternProperties": {"^a": {"type": "string"}}});
    changes(
        pattern.clone(),
        and(a(json!({"type": "integer"})), pattern),
        &["optional_field_added@$.a", "type_changed@$.a"],
    );
    changes(
        json!({"propertyNames": {"enum": ["a"]}}),
        json!({"propertyNames": {"enum": ["a", "b"]}}),
        &["enum_value_added@${key}=b"],
    );
}

#[test]
fn wide_unions_and_sums_stay_within_the_limit() {
    let members: Vec<_> = (0..5000).map(|n| tagged(&n.to_string(), json!({}))).collect();
    let fields: Map<_, _> = (0..5000)
        .map(|n| (format!("f{n}"), json!({"anyOf": [{"$ref": "#/$defs/wide"}, {"type": "null"}]})))
        .collect();
    let parts: Vec<_> =
        (0..5000).map(|n| json!({"type": "object", "properties": {format!("f{n}"): {}}})).collect();
    for schema in [
        json!({"properties": fields, "$defs": {"wide": {"oneOf": members}}}),
        json!({"allOf": parts}),
    ] {
        changes(schema.clone(), schema, &[]);
    }
}

#[test]
fn each_of_many_wide_unions_is_compared() {
    let schema = |limit: u8| {
        let union = |n: u8| {
            json!({
                "anyOf": (0..8).map(
                    |tag| tagged(
                        &tag.to_string(),
                        json!({"x": {"maximum": if n == 49 && tag == 0 { limit } else { 0 }}})
                    )
                ).collect::<Vec<_>>()
            })
        };
        let fields = |field: &dyn Fn(u8) -> Value| {
            json!({
                "properties": (0..50).map(
                    |n| (format!("f{n:02}"), field(n))
                ).collect::<Map<_, _>>(),
            })
        };
        json!({"allOf": [fields(&union), fields(&|_| json!({"type": "object"}))]})
    };
    changes(schema(0), schema(1), &[r#"constraint_changed@$.f49(kind="0").x/maximum"#]);
}
