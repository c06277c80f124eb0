//! From a record to a request.

use serde_json::{Value, json};
use triggers_core::engine::{Binding, Engine, Limits, Node, NodeSpec, Outcome};
use triggers_core::manifest::BuildError;
use triggers_core::{Answer, FieldType, LookupParams, LookupResult, Service};

use crate::run;

#[derive(LookupParams, LookupResult)]
pub struct Scalars {
    s: String,
    i: i64,
    d: f64,
    b: bool,
}

fn build(lookup_ref: &str, params: &[(&str, Binding)]) -> Result<(Engine, Node), BuildError> {
    async fn echo(params: Scalars) -> Answer<Scalars> {
        Ok(Some(params))
    }
    let service = Service::builder("test").lookup("echo", echo).build().unwrap();
    let engine = Engine::in_process([service.clone()], Limits::default());
    let declaration = service.manifest().lookup("echo").unwrap();
    let node =
        engine.node(NodeSpec { id: "n", service: "test", declaration, lookup_ref, params })?;
    Ok((engine, node))
}

fn with(param: &str, binding: Binding) -> Result<(Engine, Node), BuildError> {
    let defaults = [("s", "''"), ("i", "0"), ("d", "0.0"), ("b", "false")];
    build(
        "got",
        &defaults.map(|(name, cel)| {
            (name, if name == param { binding.clone() } else { Binding::cel(cel) })
        }),
    )
}

/// What the handler received for `param`, or why nothing was sent.
async fn received(param: &str, binding: Binding, record: Value) -> Result<Value, String> {
    let (engine, node) = with(param, binding).unwrap();
    match run(&engine, &node, record).await {
        (Outcome::Found, record) => Ok(record[format!("got_{param}")].clone()),
        (Outcome::InvalidParams(why), _) => Err(why),
        other => panic!("{other:?}"),
    }
}

#[tokio::test(start_paused = true)]
async fn a_field_travels_exactly() {
    for (param, value) in [
        ("s", json!("0\"07\n😀")),
        ("i", json!(i64::MIN)),
        ("i", json!(i64::MAX)),
        ("d", json!(0.1 + 0.2)),
        ("b", json!(true)),
    ] {
        for binding in [Binding::field("x"), Binding::cel("x")] {
            assert_eq!(received(param, binding, json!({"x": value})).await, Ok(value.clone()));
        }
    }
    assert_eq!(received("d", Binding::field("x"), json!({"x": 3})).await, Ok(json!(3.0)));
    assert_eq!(received("i", Binding::field("x"), json!({"x": 3.0})).await, Ok(json!(3)));
}

#[tokio::test(start_paused = true)]
async fn a_value_that_does_not_fit_is_named_and_not_shown() {
    let cases = [
        ("s", json!(7), "`string`, but its value is an int"),
        ("s", json!(null), "`string`, but its value is missing or null"),
        ("i", json!("secret"), "`int`, but its value is a string"),
        ("i", json!(5.5), "`int`, but its value is a double"),
        ("i", json!(1e16), "`int`, but its value is a double"),
        ("i", json!(u64::MAX), "`int`, which cannot hold its value exactly"),
        ("d", json!((1_i64 << 53) + 1), "`double`, which cannot hold its value exactly"),
        ("b", json!([true]), "`bool`, but its value is a list"),
    ];
    for (param, value, why) in cases {
        assert_eq!(
            received(param, Binding::field("x"), json!({"x": value})).await,
            Err(format!("param {param:?} is declared {why}"))
        );
    }
}

#[tokio::test(start_paused = true)]
async fn expressions_read_the_record() {
    let record = json!({"name": "ada", "n": 20, "tags": ["a", "b"], "user": {"tier": "gold"}});
    let cases = [
        ("s", r#""hi " + name"#, json!("hi ada")),
        ("s", "absent == null ? 'none' : absent", json!("none")),
        ("s", "user.tier + (n > 2.5 ? '!' : '')", json!("gold!")),
        ("i", "n * 2 + size(tags)", json!(42)),
        ("d", "double(n) / 8.0", json!(2.5)),
        ("b", "tags.exists(tag, tag == 'b') && name.matches('^a.a$') && n == 20", json!(true)),
    ];
    for (param, cel, value) in cases {
        assert_eq!(received(param, Binding::cel(cel), record.clone()).await, Ok(value), "{cel}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_numbers_type_is_never_guessed() {
    for (param, cel) in [("d", "a / b"), ("s", "string(a)"), ("b", "type(a) == int")] {
        let error = with(param, Binding::cel(cel)).unwrap_err().to_string();
        assert!(error.contains("`Binding::typed_cel`"), "{error}");
    }
    let record = json!({"a": 5, "b": 2, "list": "x", "user": {"n": 5}});
    for (ty, value) in [(FieldType::Double, 2.5), (FieldType::Int, 2.0)] {
        let binding = Binding::typed_cel("a / b", [("a", ty), ("b", ty)]);
        assert_eq!(received("d", binding, record.clone()).await, Ok(json!(value)));
    }
    assert_eq!(received("d", Binding::cel("a * 1.5"), record.clone()).await, Ok(json!(7.5)));
    let beside_a_type = Binding::cel("type(list) == string && list == 'x'");
    assert_eq!(received("b", beside_a_type, record.clone()).await, Ok(json!(true)));
    let nested = received("d", Binding::cel("user.n / user.n"), record).await;
    assert!(nested.unwrap_err().contains("whose type is not declared"));
}

#[tokio::test(start_paused = true)]
async fn an_expression_that_fails_sends_nothing() {
    let record = json!({
        "zero": 0, "secret": "hunter2", "many": vec![""; 600], "long": "x".repeat(1 << 20),
    });
    let too_much = "takes too much work or memory; use fewer loops, or shorter text";
    let doubling = (0..14).fold("[long]".to_owned(), |inner, _| format!("{inner}.map(s, s + s)"));
    let cases = [
        ("1 / zero", "divides by zero"),
        ("9223372036854775807 + zero + 1", "overflows"),
        ("int(secret)", "converts text that is not of that type"),
        ("dyn(bytes(secret))", "gives a value that JSON cannot hold; convert it with `string()`"),
        ("size(many.map(a, many.map(b, a + b)))", too_much),
        (&format!("size({doubling}[0]) > 0 || true ? 1 : 0"), too_much),
        ("(long + 'y').matches('(x?){1000}(x?){1000}x{1000}y') ? 1 : 0", too_much),
    ];
    for (cel, why) in cases {
        assert_eq!(
            received("i", Binding::cel(cel), record.clone()).await,
            Err(format!("the expression for param \"i\" {why}"))
        );
    }
}

#[test]
fn an_expression_past_a_cap_is_refused_before_any_run() {
    let loops = (0..10).fold("x".to_owned(), |inner, _| format!("[1, 2, 3].all(i, {inner})"));
    let cases = [
        (format!("'{}'", "x".repeat(4096)), "the limit is 4096"),
        (format!("{}1{}", "int(".repeat(800), ")".repeat(800)), "nests or chains more than 32"),
        (format!("1{}", "+1".repeat(2000)), "nests or chains more than 32"),
        (format!("x{}", ".y".repeat(2000)), "nests or chains more than 32"),
        (format!("{}1{}", "[".repeat(2000), "]".repeat(2000)), "nests or chains more than 32"),
        (format!("{}1", "x?1:".repeat(1000)), "nests or chains more than 32"),
        (loops, "too much work"),
        ("lower(x)".to_owned(), "not one of CEL's standard functions"),
        ("1 +".to_owned(), "is not valid CEL at column 4"),
    ];
    for (cel, why) in cases {
        let error = with("i", Binding::cel(&cel)).unwrap_err().to_string();
        assert!(error.contains(why), "{error}");
    }
    with("i", Binding::cel(format!("{}1{}", "int(".repeat(31), ")".repeat(31)))).unwrap();
    with("i", Binding::cel(format!("1{}", "+1".repeat(32)))).unwrap();
    with("b", Binding::cel(vec!["x == 1"; 300].join(" || "))).unwrap();
}

#[test]
fn an_expression_of_another_type_than_its_param_is_refused_as_the_release_check_does() {
    for (param, cel, problem) in [
        ("s", "1 + 1", "is int; convert it, as in `string(..)`"),
        ("s", "size(x) > 1", "is bool"),
        ("i", "x * 1.5", "is double"),
        ("i", "[x]", "is a compound value"),
        ("b", "x == 1 ? dyn(true) : 'no'", "is string or dyn"),
        ("d", "null", "may be absent"),
    ] {
        let error = with(param, Binding::cel(cel)).unwrap_err();
        let [found] = error.problems() else { panic!("{error}") };
        assert_eq!(found.code, "lookup_param_type_mismatch");
        assert!(found.message.contains(problem), "{cel}: {error}");
    }
    with("s", Binding::typed_cel("x", [("x", FieldType::Int)])).unwrap_err();
    with("d", Binding::cel("1 + 1")).unwrap();
}

#[test]
fn a_node_that_cannot_be_built_gives_every_reason() {
    let field = Binding::field;
    let error = build(
        "my-ref",
        &[
            ("s", field("a")),
            ("s", field("b")),
            ("i", Binding::cel("(")),
            ("d", field("d")),
            ("e", field("e")),
        ],
    )
    .unwrap_err();
    let codes: Vec<_> = error.problems().iter().map(|problem| problem.code).collect();
    assert_eq!(
        codes,
        [
            "lookup_ref_invalid",
            "lookup_param_undeclared",
            "lookup_param_repeated",
            "expression_invalid",
            "lookup_param_missing"
        ]
    );
}
