//! Against a real validator: of two schemas that we call equivalent, neither takes a value that
//! the other refuses. Small vocabularies make chance equivalences, and near misses, common.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Map, Value, json};

use crate::{Project, findings};

fn scalars() -> Vec<Value> {
    vec![
        json!(null),
        json!(true),
        json!(false),
        json!(0),
        json!(1),
        json!(1.0),
        json!(1.5),
        json!(2),
        json!(""),
        json!("a"),
        json!("bb"),
    ]
}

fn values() -> Vec<Value> {
    let few =
        [json!(null), json!(1), json!(1.5), json!("a"), json!({}), json!({"a": 1}), json!([1])];
    let singles = scalars()
        .into_iter()
        .chain(few.clone())
        .flat_map(|x| [json!([x]), json!({"a": x}), json!({"b": x}), json!({"c": x}), x]);
    let doubles = few.iter().flat_map(|x| {
        few.iter()
            .flat_map(move |y| [json!([x, y]), json!({"a": x, "b": y}), json!({"a": x, "c": y})])
    });
    singles.chain(doubles).chain([json!([])]).collect()
}

fn schemas() -> impl Strategy<Value = Value> {
    fn keyword(
        names: &'static [&str],
        value: impl Strategy<Value: Into<Value>> + 'static,
    ) -> BoxedStrategy<(String, Value)> {
        (select(names), value).prop_map(|(name, value)| (name.to_owned(), value.into())).boxed()
    }
    let list = prop::collection::vec;
    let types =
        || select(&["null", "boolean", "integer", "number", "string", "array", "object"][..]);
    let flat = prop_oneof![
        3 => keyword(&["type"], types()),
        1 => keyword(&["type"], prop::collection::btree_set(types(), 1..4).prop_map(Vec::from_iter)),
        1 => keyword(&["const"], select(scalars())),
        1 => keyword(&["enum"], list(select(scalars()), 1..4)),
        2 => keyword(&["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"], select(&[0.0, 1.0, 1.5][..])),
        1 => keyword(&["minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties"], 0..2),
        2 => keyword(&["required"], prop::sample::subsequence(&["a", "b"][..], 0..=2)),
        1 => keyword(&["$ref"], Just("#/$defs/shared")),
    ];
    let object = |keyword: BoxedStrategy<_>| {
        prop::collection::vec(keyword, 0..4)
            .prop_map(|keywords| Value::Object(Map::from_iter(keywords)))
    };
    let flat = flat.boxed();
    prop_oneof![1 => any::<bool>().prop_map(Value::from), 5 => object(flat.clone())].prop_recursive(3, 12, 3, move |inner| {
        let by_name = prop::collection::btree_map(select(&["a", "b"][..]), inner.clone(), 1..3).prop_map(|members| json!(members));
        let nested = prop_oneof![
            3 => flat.clone(),
            3 => keyword(&["anyOf", "oneOf", "allOf", "anyOf", "oneOf", "allOf", "prefixItems"], prop::collection::vec(inner.clone(), 1..4)),
            2 => keyword(&["properties", "properties", "properties", "patternProperties", "dependentSchemas"], by_name),
            2 => keyword(&["items", "additionalProperties", "additionalProperties", "unevaluatedProperties", "unevaluatedItems", "not", "contains", "if", "then"], inner),
        ];
        object(nested.boxed())
    })
}

/// Makes the edit numbered `edit` at the subschema that `countdown` reaches. Some keep the meaning.
fn edit_at(schema: &mut Value, countdown: &mut usize, edit: usize) {
    let Value::Object(keywords) = schema else { return };
    *countdown = countdown.wrapping_sub(1);
    if *countdown != 0 {
        for (keyword, value) in keywords {
            match (&**keyword, value) {
                (
                    "properties" | "patternProperties" | "dependentSchemas",
                    Value::Object(members),
                ) => members.values_mut().for_each(|member| edit_at(member, countdown, edit)),
                (_, Value::Array(items)) => {
                    items.iter_mut().for_each(|item| edit_at(item, countdown, edit))
                }
                (_, value) => edit_at(value, countdown, edit),
            }
        }
        return;
    }
    let Some(key) = keywords.keys().nth(edit / 6 % keywords.len().max(1)).cloned() else { return };
    let mut value = keywords.remove(&key).unwrap();
    let twins = [
        ("oneOf", "anyOf"),
        ("minimum", "exclusiveMinimum"),
        ("maximum", "exclusiveMaximum"),
        ("additionalProperties", "unevaluatedProperties"),
        ("items", "unevaluatedItems"),
        ("properties", "patternProperties"),
    ];
    let twin = twins
        .into_iter()
        .flat_map(|(a, b)| [(a, b), (b, a)])
        .find(|(name, _)| *name == key)
        .map(|(_, twin)| twin);
    match (edit % 6, twin, &mut value) {
        (0, ..) => {}
        (1 | 2, Some(twin), _) => _ = keywords.insert(twin.to_owned(), value),
        (2 | 3, _, Value::Array(items)) if items.len() > 1 => {
            items.reverse();
            items.truncate(items.len() - edit % 2);
            keywords.insert(key, value);
        }
        (4, ..) => *schema = json!({"oneOf": [schema, {key: value}]}),
        _ => *schema = json!({"allOf": [schema, {key: value}]}),
    }
}

#[test]
fn equivalent_schemas_accept_the_same_values() {
    let config = Config { rng_seed: RngSeed::Fixed(5), ..Config::default() };
    let batches = config.cases / 32;
    let mut runner = TestRunner::new(config);
    (0..batches).for_each(|_| check_batch(&mut runner));
}

fn check_batch(runner: &mut TestRunner) {
    let (count, cases) = (400, (schemas(), 1..4_usize, 0..24_usize));
    let (project, mut pairs) = (Project::new(), Vec::new());
    while pairs.len() < count {
        let (old, mut countdown, edit) = cases.new_tree(runner).unwrap().current();
        let mut new = old.clone();
        edit_at(&mut new, &mut countdown, edit);
        if old != new {
            let shared = json!({"shared": {"type": ["object", "integer"], "properties": {"a": {"$ref": "#/$defs/shared"}}}});
            let pair = [old, new].map(|schema| json!({"allOf": [schema], "$defs": shared}));
            project
                .write(&format!("old/{}.json", pairs.len()), &pair[0])
                .write(&format!("new/{}.json", pairs.len()), &pair[1]);
            pairs.push(Some(pair));
        }
    }
    for finding in findings(&project.report("diff old new").1) {
        pairs[finding["place"]
            .as_str()
            .unwrap()
            .split_once(".json")
            .unwrap()
            .0
            .parse::<usize>()
            .unwrap()] = None;
    }

    let (equivalent, values): (Vec<_>, _) = (pairs.into_iter().flatten().collect(), values());
    assert!(
        (count / 5..count * 4 / 5).contains(&equivalent.len()),
        "{} of {count} are equivalent, which tests little",
        equivalent.len()
    );
    let disagreements = equivalent.iter().filter_map(|[old, new]| {
        let [a, b] = [old, new].map(|schema| jsonschema::validator_for(schema).unwrap());
        values
            .iter()
            .find(|value| a.is_valid(value) != b.is_valid(value))
            .map(|value| format!("{}\n{}\ndiffer on {value}", old["allOf"][0], new["allOf"][0]))
    });
    if let Some(shortest) = disagreements.min_by_key(String::len) {
        panic!("{shortest}");
    }
}
