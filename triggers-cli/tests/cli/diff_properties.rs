//! Against a real validator, in every draft: two schemas that we call compatible agree on every
//! value, unless it has a newly declared key, and then the old one takes whatever the new one does.
//! Small vocabularies make chance equivalences, and near misses, common.

use jsonschema::Validator;
use proptest::collection::{btree_map, btree_set, vec};
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Map, Value, json};

use crate::diff_drafts::DRAFTS;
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

type Keyword = BoxedStrategy<(String, Value)>;

/// One of the `names`, which have spaces between them, with a value.
fn keyword(names: &'static str, value: impl Strategy<Value: Into<Value>> + 'static) -> Keyword {
    let name = select(names.split(' ').collect::<Vec<_>>());
    (name, value).prop_map(|(name, value)| (name.to_owned(), value.into())).boxed()
}

fn object(keyword: Keyword) -> impl Strategy<Value = Value> {
    vec(keyword, 0..4).prop_map(|keywords| Value::Object(Map::from_iter(keywords)))
}

fn schemas() -> impl Strategy<Value = Value> {
    let ty = select(&["null", "boolean", "integer", "number", "string", "array", "object"][..]);
    let limit = select(&[0.0, 1.0, 1.5][..]);
    let flat = prop_oneof![
        3 => keyword("type", ty.clone()),
        1 => keyword("type", btree_set(ty, 1..4).prop_map(Vec::from_iter)),
        1 => keyword("const", select(scalars())),
        1 => keyword("enum", vec(select(scalars()), 1..4)),
        2 => keyword("minimum maximum exclusiveMinimum exclusiveMaximum", limit),
        1 => keyword("minLength maxLength minItems maxItems minProperties maxProperties", 0..2),
        2 => keyword("required", subsequence(&["a", "b"][..], 0..=2)),
        1 => keyword("$ref", Just("#/definitions/shared")),
    ]
    .boxed();
    let leaf = prop_oneof![1 => any::<bool>().prop_map(Value::from), 5 => object(flat.clone())];
    leaf.prop_recursive(3, 12, 3, move |inner| {
        let list = vec(inner.clone(), 1..4);
        let named =
            btree_map(select(&["a", "b"][..]), inner.clone(), 1..3).prop_map(|it| json!(it));
        let nested = prop_oneof![
            6 => flat.clone(),
            5 => keyword("anyOf oneOf allOf", list.clone()),
            1 => keyword("prefixItems items", list),
            3 => keyword("properties", named.clone()),
            1 => keyword("patternProperties dependentSchemas dependencies", named),
            2 => keyword("items additionalProperties not", inner.clone()),
            1 => keyword("unevaluatedProperties unevaluatedItems additionalItems", inner.clone()),
            1 => keyword("contains if then propertyNames", inner),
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
                    "properties" | "patternProperties" | "dependentSchemas" | "dependencies",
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
    if edit >= 24 {
        let added = [json!({}), json!({"type": "integer"}), json!({"type": "string"})];
        let fields = keywords.entry("properties").or_insert(json!({}));
        fields[["b", "c"][edit % 2]] = added[edit % 3].clone();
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

struct Pair {
    schemas: [Value; 2],
    validators: [Validator; 2],
    is_breaking: bool,
    new_keys: Vec<String>,
}

/// `None` if a side is not a valid schema of its draft.
fn pair(runner: &mut TestRunner, draft: usize) -> Option<Pair> {
    let cases = (schemas(), 1..4_usize, 0..30_usize, 0..4 * DRAFTS.len());
    let (old, mut countdown, edit, other_draft) = cases.new_tree(runner).unwrap().current();
    let mut new = old.clone();
    // A quarter of the pairs move to another draft, with no edit.
    let new_draft = if other_draft < DRAFTS.len() { other_draft } else { draft };
    if new_draft == draft {
        edit_at(&mut new, &mut countdown, edit);
    }
    let recursive = json!({"a": {"$ref": "#/definitions/shared"}});
    let shared = json!({"shared": {"type": ["object", "integer"], "properties": recursive}});
    let whole = |schema, draft: usize| {
        json!({
            "$schema": DRAFTS[draft], "allOf": [schema], "definitions": shared,
        })
    };
    let schemas = [whole(old, draft), whole(new, new_draft)];
    // The validator goes on reading `dependencies` in the drafts that dropped it.
    let validator = |schema: &Value, draft| {
        let dropped = if draft > 2 { "\"dropped\"" } else { "\"dependencies\"" };
        let text = schema.to_string().replace("\"dependencies\"", dropped);
        jsonschema::validator_for(&text.parse().unwrap()).ok()
    };
    let validators = [validator(&schemas[0], draft)?, validator(&schemas[1], new_draft)?];
    let pair = Pair { schemas, validators, is_breaking: false, new_keys: Vec::new() };
    (pair.schemas[0] != pair.schemas[1]).then_some(pair)
}

impl Pair {
    fn disagreement(&self, value: &Value) -> Option<String> {
        let (text, [old, new]) = (value.to_string(), &self.schemas);
        // Only draft 4 says that 1.0 is no integer.
        if text.contains("1.0") && old["$schema"] != new["$schema"] {
            return None;
        }
        let [was_valid, is_valid] = [0, 1].map(|side| self.validators[side].is_valid(value));
        let has_new_key = self.new_keys.iter().any(|key| text.contains(&format!("\"{key}\":")));
        let agree = was_valid == is_valid || (has_new_key && was_valid);
        (!agree).then(|| format!("{old}\n{new}\ndiffer on {value}"))
    }
}

#[test]
fn compatible_schemas_accept_the_same_values() {
    let config = Config { rng_seed: RngSeed::Fixed(5), ..Config::default() };
    let batches = config.cases as usize / 25;
    let mut runner = TestRunner::new(config);
    (0..batches).for_each(|batch| check_batch(&mut runner, batch % DRAFTS.len()));
}

fn check_batch(runner: &mut TestRunner, draft: usize) {
    const COUNT: usize = 400;
    let project = Project::new();
    let attempts = std::iter::repeat_with(|| pair(runner, draft));
    let mut pairs: Vec<_> = attempts.flatten().take(COUNT).collect();
    for (number, Pair { schemas: [old, new], .. }) in pairs.iter().enumerate() {
        project.write(&format!("old/{number}.json"), old).write(&format!("new/{number}.json"), new);
    }
    for finding in findings(&project.report("diff old new").1) {
        let place = finding["place"].as_str().unwrap();
        let pair = &mut pairs[place.split_once(".json").unwrap().0.parse::<usize>().unwrap()];
        pair.is_breaking |= finding["severity"] == "error";
        if finding["code"] == "optional_field_added" {
            pair.new_keys.push(place.rsplit('.').next().unwrap()[..1].to_owned());
        }
    }

    pairs.retain(|pair| !pair.is_breaking);
    let extended = pairs.iter().filter(|pair| !pair.new_keys.is_empty()).count();
    let is_telling = (COUNT / 5..COUNT * 9 / 10).contains(&pairs.len()) && extended > COUNT / 40;
    assert!(is_telling, "{} are compatible, and {extended} have a new key", pairs.len());
    let values = values();
    let disagreement = |pair: &Pair| values.iter().find_map(|value| pair.disagreement(value));
    if let Some(shortest) = pairs.iter().filter_map(disagreement).min_by_key(String::len) {
        panic!("{shortest}");
    }
}
