//! The budgets. The `cel` benchmark times inputs like these.

use serde_json::json;
use triggers_cel::EvaluationError::{InvalidPattern, TooMuchWork};
use triggers_cel::{CompileErrorKind, Compiler, Fields, Types, compile};

use crate::evaluate;

/// Text of `a` and `b` in which few stretches repeat.
fn irregular(length: usize) -> String {
    let bits = (0_u32..).flat_map(|number| (0..17).map(move |bit| number.pow(2) >> bit & 1));
    bits.take(length).map(|bit| if bit == 1 { 'a' } else { 'b' }).collect()
}

#[test]
fn what_a_compiler_has_met_before_is_free_and_its_budget_ends() {
    let (mut compiler, fields) = (Compiler::with_budget(1_000_000), Fields::new().open());
    let mut compile = |source: &str| {
        let expression = compiler.parse(source)?;
        compiler.compile(&expression, &fields).map(|_| compiler.budget())
    };
    let left = compile("s.matches('a+')").unwrap();
    assert_eq!(compile("s.matches('a+')"), Ok(left));
    let error = (0..100).find_map(|n| compile(&format!("s.matches('a{n}')")).err()).unwrap();
    assert_eq!(error.kind(), CompileErrorKind::BudgetSpent);
    assert_eq!(compile("1").unwrap_err().kind(), CompileErrorKind::BudgetSpent);
}

#[test]
fn finding_the_types_of_undeclared_numbers_is_paid_for() {
    let source = Vec::from_iter((0..300).map(|n| format!("x{n}*2>1"))).join("||");
    let (mut compiler, fields) = (Compiler::with_budget(5_000_000), Fields::new().open());
    let expression = compiler.parse(&source).unwrap();
    compiler.compile(&expression, &fields).unwrap();
    let error = compiler.compile_for_json(&expression, &fields, Types::BOOL).unwrap_err();
    assert_eq!(error.kind(), CompileErrorKind::BudgetSpent);
}

#[test]
fn a_pattern_from_the_record_pays_for_its_classes() {
    let matches = |pattern: String| evaluate("s.matches(p)", json!({"s": "x", "p": pattern}));
    assert_eq!(matches(format!("(?i){}", r"[\Da]".repeat(100))), Ok(json!(false)));
    assert_eq!(matches(format!("(?i){}", r"[\Da]".repeat(3000))), Err(InvalidPattern));
    assert_eq!(matches(format!("(?i){}", r"\p{Any}{0}".repeat(500))), Err(TooMuchWork));
    assert_eq!(matches(r"\pL{200}".to_owned()), Err(InvalidPattern));
}

#[test]
fn a_search_pays_for_the_states_that_it_builds() {
    let record = json!({"s": irregular(100_000)});
    let empty_alternatives = format!("s.matches('a(?:[ab](?:{})){{30}}c')", "|".repeat(500));
    for source in [&*empty_alternatives, "s.matches('a[ab]{500}c')"] {
        assert_eq!(evaluate(source, record.clone()), Err(TooMuchWork), "{source}");
    }
}

#[test]
fn an_ordinary_search_fits_however_long_the_text_or_wide_the_class() {
    let long = json!({"s": irregular(1 << 20) + " Error 42"});
    assert_eq!(
        evaluate(r"s.matches('(?i)(warning|error|fatal) \\d{1,9}$')", long),
        Ok(true.into())
    );
    let name = json!({"s": "Ж".repeat(255)});
    assert_eq!(evaluate(r"s.matches('^\\pL{1,255}$')", name), Ok(true.into()));
}

#[test]
fn whether_a_search_fits_does_not_depend_on_earlier_records() {
    let program = compile("s.matches('a[ab]{500}c')", &Fields::new().open()).unwrap();
    let outcomes = || {
        let lengths = (1..12).map(|thousands| json!({"s": irregular(thousands * 1000)}));
        Vec::from_iter(lengths.map(|record| program.evaluate(record.as_object().unwrap())))
    };
    let first = outcomes();
    assert_eq!((&first[0], &first[10]), (&Ok(false.into()), &Err(TooMuchWork)));
    assert_eq!(outcomes(), first);
}

#[test]
fn a_value_that_is_small_only_while_it_is_shared_is_not_written_out() {
    let record = json!({"long": "x".repeat(1 << 20), "many": vec![""; 1000]});
    let fields = Fields::new().with("long", Types::STRING).open();
    let outcome = |source| compile(source, &fields).unwrap().evaluate(record.as_object().unwrap());
    assert_eq!(outcome("size(many.map(it, long))"), Ok(1000.into()));
    assert_eq!(outcome("many.map(it, long)"), Err(TooMuchWork));
}
