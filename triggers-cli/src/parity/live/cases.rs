//! The cases that take one request: what is sent, and what the contract says must come back.

use serde_json::{Value, json};

use super::lookups::{ABSENT, ECHO, ERROR, Lookup, NUMBERS, OPTIONAL, RENAMED, SKIPPED};
use super::reply::Kind;
use super::service::{NO_PARAMS, Response};
use super::verdict::{Case, Rule, Verdict};
use crate::parity::section::Section;

const fn rule(section: Section, says: &'static str) -> Option<Rule> {
    Some(Rule { section, says })
}

const OPEN: Option<Rule> = None;
const SCALARS: Option<Rule> =
    rule(Section::Declaring, "Params and results are ints, bools, strings and doubles.");
const ZEROS: Option<Rule> =
    rule(Section::OptionalResults, "A zero value is an answer, and may not be lost.");
const LARGE_IDS: Option<Rule> = rule(Section::Transport, "A large id keeps every digit.");
const EITHER_NUMBER: Option<Rule> =
    rule(Section::Refusals, "Both kinds of number travel alike, so each can stand for the other.");
const WIRE_NAMES: Option<Rule> = rule(
    Section::Derived,
    "A field travels under its tag or alias, or else its name in snake_case.",
);
const SKIPS: Option<Rule> = rule(Section::Derived, "A skipped field is no part of the wire.");
const UNKNOWN_KEYS: Option<Rule> =
    rule(Section::Refusals, "A key of a request that is not a declared param has no effect.");
const REQUIRED: Option<Rule> =
    rule(Section::RequiredParams, "A handler is never run with a param that is missing or null.");
const WRONG_TYPES: Option<Rule> = rule(
    Section::Transport,
    "A value of the wrong type fails. The one exception is a number for a string, in Python.",
);
const UNSET: Option<Rule> =
    rule(Section::OptionalResults, "An optional that is not set is left out, and is never null.");
const ONE_OF: Option<Rule> = rule(
    Section::Transport,
    "An absence says `found: false`, and is not also another kind of reply.",
);
const ERRORS: Option<Rule> =
    rule(Section::Declaring, "A handler's failure is not the same fact as an absence.");

pub struct Exchange {
    pub case: Case,
    pub lookup: Lookup,
    pub request: String,
    expected: Expected,
}

enum Expected {
    Fields(Value),
    Absence,
    /// Any reply that can be told from an answer and from an absence.
    Error,
    /// Shows whether the request was accepted.
    Either,
    /// Shows whether the reply holds this text.
    Text(&'static str),
    /// Shows the reply's form.
    Spelling,
    /// Shows what our own caller takes the reply for.
    OurReading,
}

fn exchange(
    name: &'static str,
    rule: Option<Rule>,
    lookup: Lookup,
    request: impl ToString,
    expected: Expected,
) -> Exchange {
    Exchange { case: Case { name, rule }, lookup, request: request.to_string(), expected }
}

fn usual_fields() -> Value {
    json!({"s": "x", "i": 1, "d": 1.5, "b": true})
}

/// An echo of the usual params, with `param` given as `json`, or left out if that is "".
fn echo(
    name: &'static str,
    rule: Option<Rule>,
    param: &str,
    json: &str,
    expected: Expected,
) -> Exchange {
    let usual = [("s", "\"x\""), ("i", "1"), ("d", "1.5"), ("b", "true")];
    let members = usual
        .into_iter()
        .filter(|(key, _)| *key != param)
        .chain([(param, json)])
        .filter(|(_, json)| !json.is_empty())
        .map(|(key, json)| format!("\"{key}\":{json}"));
    let request = format!(r#"{{"params":{{{}}}}}"#, Vec::from_iter(members).join(","));
    exchange(name, rule, ECHO, request, expected)
}

/// An echo in which `json` comes back as it was sent.
fn echoed(name: &'static str, rule: Option<Rule>, param: &str, json: &str) -> Exchange {
    let mut fields = usual_fields();
    fields[param] = serde_json::from_str(json).expect("a case that is echoed is JSON");
    echo(name, rule, param, json, Expected::Fields(fields))
}

fn answered(
    name: &'static str,
    rule: Option<Rule>,
    lookup: Lookup,
    params: Value,
    fields: Value,
) -> Exchange {
    exchange(name, rule, lookup, json!({ "params": params }), Expected::Fields(fields))
}

pub fn all() -> Vec<Exchange> {
    use Expected::{Absence, Either, Error, Fields, OurReading, Spelling, Text};
    let same =
        |name, rule, lookup, fields: Value| answered(name, rule, lookup, fields.clone(), fields);
    let zeros = json!({"present": true, "s": "", "i": 0, "d": 0.0, "b": false});
    let lane = r#"{"params":{},"_trace_context":{"id":"conformance-lane"}}"#;
    vec![
        echoed("string", SCALARS, "s", r#""é \"\\ \n <&> \ud83d\ude00""#),
        echoed("string_of_digits", SCALARS, "s", r#""007""#),
        echoed("string_empty", ZEROS, "s", r#""""#),
        echoed("int_zero", ZEROS, "i", "0"),
        // The first integer that a double cannot hold.
        echoed("int_large", LARGE_IDS, "i", "9007199254740993"),
        echoed("int_negative", SCALARS, "i", "-7"),
        echoed("double_exact", SCALARS, "d", "0.30000000000000004"),
        echoed("double_exponent", SCALARS, "d", "-2.5e-300"),
        echoed("double_from_int", EITHER_NUMBER, "d", "3"),
        echoed("bool_false", ZEROS, "b", "false"),
        same("double_declared_int", EITHER_NUMBER, NUMBERS, json!({"i": 5, "d": 0})),
        same("int_declared_double", EITHER_NUMBER, NUMBERS, json!({"i": 0, "d": 5})),
        same("wire_names", WIRE_NAMES, RENAMED, json!({"from": "x", "tenant_name": "y"})),
        answered("skipped_param", UNKNOWN_KEYS, SKIPPED, json!({"note": "x"}), json!({"seen": ""})),
        answered("skipped_result", SKIPS, SKIPPED, json!({}), json!({"seen": ""})),
        echo("unknown_param", UNKNOWN_KEYS, "unknown", r#"[{"a":null}]"#, Fields(usual_fields())),
        echo("missing_param", REQUIRED, "s", "", Error),
        echo("null_param", REQUIRED, "i", "null", Error),
        echo("object_for_string", WRONG_TYPES, "s", "{}", Error),
        echo("words_for_int", WRONG_TYPES, "i", r#""many""#, Error),
        echo("fraction_for_int", WRONG_TYPES, "i", "1.5", Error),
        echo("list_for_double", WRONG_TYPES, "d", "[1.5]", Error),
        echo("words_for_bool", WRONG_TYPES, "b", r#""perhaps""#, Error),
        same("optional_unset", UNSET, OPTIONAL, json!({"present": false})),
        answered("optional_zero", ZEROS, OPTIONAL, json!({"present": true}), zeros),
        exchange("absence", ONE_OF, ABSENT, NO_PARAMS, Absence),
        exchange("handler_error", ERRORS, ERROR, NO_PARAMS, Error),
        exchange("error_spelling", OPEN, ERROR, NO_PARAMS, Spelling),
        exchange("error_to_our_caller", OPEN, ERROR, NO_PARAMS, OurReading),
        exchange("error_text", OPEN, ERROR, NO_PARAMS, Text("conformance-secret")),
        echoed("int_largest", OPEN, "i", "9223372036854775807"),
        echoed("int_smallest", OPEN, "i", "-9223372036854775808"),
        echo("int_too_large", OPEN, "i", "9223372036854775808", Either),
        echo("number_for_string", OPEN, "s", "7", Either),
        echo("digits_for_int", OPEN, "i", r#""7""#, Either),
        echo("whole_double_for_int", OPEN, "i", "7.0", Either),
        echo("number_for_bool", OPEN, "b", "1", Either),
        echo("param_twice", OPEN, "s", r#""x","s":"y""#, Either),
        exchange("key_in_other_case", OPEN, OPTIONAL, r#"{"params":{"Present":true}}"#, Either),
        exchange("params_left_out", OPEN, ABSENT, "{}", Either),
        exchange("not_json", OPEN, ECHO, r#"{"params":"#, Either),
        exchange("lane_key", OPEN, ABSENT, lane, Text("conformance-lane")),
    ]
}

impl Exchange {
    pub fn judge(&self, response: &Response) -> Verdict {
        match response {
            Response::NoResponder => Verdict::Unserved(self.lookup),
            _ if self.case.rule.is_none() => Verdict::Shown(self.shown(response)),
            Response::Reply(kind, _) if self.is_met_by(kind) => Verdict::Pass,
            _ => {
                let expected = match &self.expected {
                    Expected::Fields(fields) => format!("`found: true` with the fields {fields}"),
                    Expected::Absence => "`found: false`".to_owned(),
                    _ => {
                        "an error, which can be told from an answer and from an absence".to_owned()
                    }
                };
                Verdict::Fail(format!("{} should get {expected}, and got {response}", self.request))
            }
        }
    }

    fn is_met_by(&self, kind: &Kind) -> bool {
        match (&self.expected, kind) {
            (Expected::Fields(expected), Kind::Answer(fields)) => are_same(expected, fields),
            (Expected::Absence, Kind::Absence) | (Expected::Error, Kind::Error) => true,
            _ => false,
        }
    }

    fn shown(&self, response: &Response) -> String {
        let Response::Reply(kind, reply) = response else { return "silent".to_owned() };
        let word = match (&self.expected, kind) {
            (Expected::Spelling, _) => return reply.spelling(),
            (Expected::OurReading, _) => return reply.kind_to_our_caller().to_string(),
            (_, Kind::Malformed) => "malformed",
            (Expected::Text(text), _) if reply.contains(text) => "sent back",
            (Expected::Text(_), _) => "not sent",
            (_, Kind::Error) => "refused",
            (Expected::Fields(_), _) if !self.is_met_by(kind) => "changed",
            _ => "accepted",
        };
        word.to_owned()
    }
}

/// A whole number may be written `3` or `3.0`, as long as a double holds it exactly.
pub fn are_same(expected: &Value, fields: &Value) -> bool {
    const EXACT_BELOW: f64 = (1_u64 << 53) as f64;
    let [expected, fields] = [expected, fields].map(|fields| {
        let mut fields = fields.clone();
        for value in fields.as_object_mut().into_iter().flat_map(|fields| fields.values_mut()) {
            if let Some(number) = value.as_f64().filter(|number| number.abs() < EXACT_BELOW) {
                *value = number.into();
            }
        }
        fields
    });
    expected == fields
}
