//! Seeded manifests with awkward names, and values to send through the code that is made from them.

use proptest::collection::{btree_map, btree_set, vec};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::{Map, Value, json};

/// Keywords, names that a model or a derive already uses, and names that collide as identifiers.
const AWKWARD: &str = "type self crate super gen match from from_ class lambda l int str bool \
    json copy schema model_config model_dump_id model_id func range id i_d a_1 a1 a__1 a_1_ a_1_2 \
    lookup manifest service params field field_1 none true register result option string answer \
    players players_client";
const NOT_SNAKE_CASE: &str =
    "playerId PlayerID player_id player-id Self 1 _x __ é 名前 a.b {x} %s */ // <b> $(x) #x a:b";
/// An enum's value can be any text.
const VALUES: &[&str] = &[
    "gold",
    "Gold",
    "GOLD",
    "tier_a",
    "tier_b",
    "tier_c",
    "a-b-c",
    "",
    " ",
    "self",
    "unknown",
    "other",
    "1",
    "é",
    "a\"b\\",
    "a\nb",
    "\u{2028}\u{202e}\u{feff}\0",
    "{x}",
    "# type: x",
    "*/",
];

fn field_names(is_any_case: bool) -> BoxedStrategy<String> {
    let listed = |names: &'static str| select(names.split_whitespace().collect::<Vec<_>>());
    let snake_case = prop_oneof![
        3 => listed(AWKWARD).prop_map(String::from),
        2 => "[a-z][a-z0-9_]{0,12}",
        1 => "[a-z][a-z0-9_]{30,110}",
    ];
    if is_any_case {
        prop_oneof![snake_case, listed(NOT_SNAKE_CASE).prop_map(String::from)].boxed()
    } else {
        snake_case.boxed()
    }
}

/// A field's type, and its details or null.
fn kinds(is_param: bool) -> impl Strategy<Value = (&'static str, Value)> {
    let any_type = || select(["int", "bool", "string", "double"].as_slice());
    let enumeration = |values: Value, has_catch_all: bool, is_open: bool| {
        let mut details = json!({"values": values, "catch_all": has_catch_all, "open": is_open});
        details.as_object_mut().unwrap().retain(|_, value| *value != false);
        details
    };
    let name = prop_oneof![4 => select(VALUES).prop_map(String::from), 1 => "[a-z_]{20,70}"];
    let names = (btree_set(name, 1..6), any::<[bool; 2]>()).prop_map(move |(names, flags)| {
        ("string", enumeration(json!(names), flags[0], flags[1] && !is_param))
    });
    let numbers = (btree_set(-2..3_i64, 1..4), select(["int", "double"].as_slice()), any::<bool>())
        .prop_map(move |(numbers, ty, has_catch_all)| {
            let mut details = enumeration(json!(numbers), has_catch_all, false);
            let variants = numbers.into_iter().zip(["Unknown", "OK", "Value1"]);
            details["variants"] = variants.map(|(number, name)| (name, number)).collect();
            (ty, details)
        });
    let format =
        select(["unix-seconds", "unix-millis", "rfc3339", "cents", "ok", "a\"\n"].as_slice());
    prop_oneof![
        8 => any_type().prop_map(|ty| (ty, Value::Null)),
        2 => names,
        1 => numbers,
        2 => (any_type(), format).prop_map(|(ty, format)| (ty, json!({ "format": format }))),
    ]
}

/// Some have no `service` key.
pub fn manifests(is_any_case: bool) -> Vec<Value> {
    let fields = |is_param: bool| {
        let required = any::<bool>().prop_map(move |required| required || is_param);
        btree_map(field_names(is_any_case), (kinds(is_param), required), usize::from(!is_param)..9)
    };
    let name = || {
        prop_oneof![
            "[aA1_-]{1,3}",
            "lookup|type|Self|self|new|players|string",
            "[a-z]{10,25}",
            "[a-zA-Z0-9_-]{5,128}",
        ]
    };
    let lookups = btree_map(name(), (fields(true), fields(false)), 0..7);
    let all = vec((lookups, proptest::option::of(name())), 24);

    let mut manifests = Vec::new();
    for (lookups, service) in all.new_tree(&mut TestRunner::deterministic()).unwrap().current() {
        let mut manifest = json!({"supports_nodes": ["lookup"], "runtime_lookups": []});
        if let Some(service) = service {
            manifest["service"] = service.into();
        }
        for (lookup_name, (params, result)) in lookups {
            let mut lookup = json!({"name": lookup_name, "params": [], "result_fields": []});
            for (list, fields) in [("params", params), ("result_fields", result)] {
                for (name, ((ty, details), required)) in fields {
                    if !details.is_null() {
                        manifest["field_details"][&lookup_name][list][&name] = details;
                    }
                    let field = json!({"name": name, "type": ty, "required": required});
                    lookup[list].as_array_mut().unwrap().push(field);
                }
            }
            manifest["runtime_lookups"].as_array_mut().unwrap().push(lookup);
        }
        manifests.push(manifest);
    }
    manifests
}

/// For each lookup of each manifest, an object of params and one of result fields. No value is a
/// type's zero, and some optionals are unset.
pub fn values(manifests: &[Value]) -> Vec<Value> {
    let mut all = Vec::new();
    for manifest in manifests {
        for lookup in manifest["runtime_lookups"].as_array().unwrap() {
            all.push(json!(["params", "result_fields"].map(|list| {
                let details = &manifest["field_details"][lookup["name"].as_str().unwrap()][list];
                let mut object = Map::new();
                for (number, field) in (1..).zip(lookup[list].as_array().unwrap()) {
                    let name = field["name"].as_str().unwrap();
                    if field["required"] == true || number % 3 > 0 {
                        object
                            .insert(name.to_owned(), value(&field["type"], &details[name], number));
                    }
                }
                object
            })));
        }
    }
    all
}

fn value(ty: &Value, details: &Value, number: usize) -> Value {
    if let Some(values) = details["values"].as_array() {
        return values[number % values.len()].clone();
    }
    match ty.as_str().unwrap() {
        "int" => json!(9_007_199_254 + number),
        "double" => json!(number as f64 + 0.5),
        "bool" => json!(true),
        _ => json!(format!("2027-01-0{number}T03:04:05Z")),
    }
}
