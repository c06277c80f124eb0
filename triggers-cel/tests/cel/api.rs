//! Declaring fields, the kinds of errors, and what comes out.

use std::collections::HashMap;

use serde_json::json;
use triggers_cel::{
    CompileErrorKind as Kind, Compiler, EvaluationError, Fields, Origin, Record, Types, compile,
};

use crate::evaluate;

fn fields() -> Fields {
    Fields::from_iter([
        ("n", Types::INT),
        ("s", Types::STRING),
        ("maybe", Types::STRING | Types::NULL),
        ("number", Types::INT | Types::DOUBLE),
        ("list", Types::COMPOUND),
    ])
}

#[test]
fn each_refusal_has_its_kind() {
    for (source, kind) in [
        ("n +", Kind::Syntax),
        ("s.lowerAscii()", Kind::Unsupported),
        ("gone", Kind::UnknownField),
        ("n + s", Kind::Type),
        ("size(maybe)", Kind::Unguarded),
        ("s.matches('(')", Kind::Pattern),
        ("n / 0", Kind::AlwaysFails),
        ("size(list)", Kind::NotFlat),
        ("string(number)", Kind::AmbiguousNumber),
        (&format!("s.matches('{}{}')", "(".repeat(51), ")".repeat(51)), Kind::TooLarge),
    ] {
        let error = compile(source, &fields()).unwrap_err();
        assert_eq!(error.kind(), kind, "{error}");
        assert_eq!(error.to_string(), format!("the expression {}", error.reason()));
    }
}

#[test]
fn a_record_that_is_not_as_declared_is_an_error() {
    let program = compile("n + 1", &fields()).unwrap();
    for (record, outcome) in [
        (json!({"n": 5.0}), Ok(json!(6))),
        (json!({}), Err(EvaluationError::MissingField)),
        (json!({"n": 5.5}), Err(EvaluationError::NotAsDeclared)),
        (json!({"n": "5"}), Err(EvaluationError::NotAsDeclared)),
        (json!({"n": u64::MAX}), Err(EvaluationError::NotAsDeclared)),
        (json!({"n": i64::MAX}), Err(EvaluationError::Overflow)),
    ] {
        assert_eq!(program.evaluate(record.as_object().unwrap()), outcome, "{record}");
    }
}

#[test]
fn a_program_knows_the_types_of_its_value() {
    for (source, types) in [
        ("n > 1 ? s : maybe", Types::STRING | Types::NULL),
        ("n > 1 ? dyn(1) : n > 0 ? dyn(s) : null", Types::DYN | Types::NULL),
        ("[1, 'a'][0]", Types::INT),
        ("number", Types::INT | Types::DOUBLE),
        ("timestamp(s)", Types::COMPOUND),
    ] {
        assert_eq!(compile(source, &fields()).unwrap().types(), types, "{source}");
    }
}

#[test]
fn lists_and_maps_come_out_as_json_and_other_values_are_refused() {
    assert_eq!(evaluate("{'a': [1, 2.5, null]}", json!({})), Ok(json!({"a": [1, 2.5, null]})));
    for source in ["{1: 2}", "[b'a']", "duration('1s')", "type(1)"] {
        assert_eq!(evaluate(source, json!({})), Err(EvaluationError::NotJson), "{source}");
    }
}

#[test]
fn a_number_that_json_leaves_open_is_never_guessed() {
    let mut compiler = Compiler::new();
    let expression = compiler.parse("string(number)").unwrap();
    let program = compiler.compile(&expression, &fields()).unwrap();
    let record = Record::from_iter([("number".to_owned(), json!(1_000_000))]);
    assert_eq!(program.evaluate(&record), Err(EvaluationError::UndeclaredNumber));
    for (number, text) in [(1_000_000.into(), "1000000"), (1e6.into(), "1e+06")] {
        let typed = HashMap::from([("number".to_owned(), number)]);
        assert_eq!(program.evaluate_with(&record, &typed).unwrap().to_json(), Ok(text.into()));
    }
}

#[test]
fn a_types_name_is_a_field_only_if_it_is_declared_or_the_fields_are_open() {
    let expression = Compiler::new().parse("type(gone) == int && list == map").unwrap();
    assert_eq!(expression.undeclared(&Fields::new()), ["gone"]);
    let fields = Fields::new().with("n", Types::STRING).open();
    let program = compile("type(n) in [int, string] && list == n", &fields).unwrap();
    let record = json!({"n": "a", "list": "a"});
    assert_eq!(program.evaluate(record.as_object().unwrap()), Ok(json!(true)));
}

#[test]
fn origins_and_comparisons_name_fields_and_constants() {
    let program = compile("n in [1, 2] ? 'a' + 'b' : n > 5 ? s : s + s", &fields()).unwrap();
    assert_eq!(program.origins(), [Origin::String("ab"), Origin::Field("s"), Origin::Other]);
    let [only] = &program.comparisons()[..] else { panic!("{:?}", program.comparisons()) };
    assert_eq!((&only.left[..], only.is_in), (&[Origin::Field("n")][..], true));
    assert_eq!(only.right, [Origin::Int(1), Origin::Int(2)]);
}
