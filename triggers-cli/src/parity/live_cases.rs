//! The conformance suite: what is sent, and what the contract says must come back.

use serde_json::{Value, json};
use triggers_core::{CallErrorKind, engine};

pub struct Case {
    pub name: &'static str,
    /// The lookup's name, after `conformance_`.
    pub lookup: &'static str,
    pub request: String,
    pub expected: Expected,
}

pub enum Expected {
    Fields(Value),
    Absent,
    Error,
    /// An error or silence: the contract bounds the handler, and does not say that it then replies.
    NoAnswer,
    /// The contract leaves it open, so the kind of reply is only shown.
    Open,
    /// As `Open`, and what is shown is whether the reply holds this text.
    Shows(&'static str),
}

/// An echo whose params are the usual ones, with `name` given as `json`, or left out if that is "".
fn echo_request(name: &str, json: &str) -> String {
    let usual = [("s", "\"x\""), ("i", "1"), ("d", "1.5"), ("b", "true")];
    let members = usual
        .into_iter()
        .filter(|(key, _)| *key != name)
        .chain([(name, json)])
        .filter(|(_, json)| !json.is_empty());
    format!(
        r#"{{"params":{{{}}}}}"#,
        members.map(|(key, json)| format!("\"{key}\":{json}")).collect::<Vec<_>>().join(",")
    )
}

/// Cases that are answered at once.
pub fn quick() -> Vec<Case> {
    use Expected::{Absent, Error, Fields, Open, Shows};
    let case = |name, lookup, request: &str, expected| Case {
        name,
        lookup,
        request: request.to_owned(),
        expected,
    };
    let echo =
        |name, param, json, expected| case(name, "echo", &echo_request(param, json), expected);
    let usual = json!({"s": "x", "i": 1, "d": 1.5, "b": true});
    let back = |name, param: &'static str, json: &'static str| {
        let mut fields = usual.clone();
        fields[param] = serde_json::from_str(json).expect("a case that is echoed is JSON");
        echo(name, param, json, Fields(fields))
    };
    let numbers = |name, fields: Value| {
        case(name, "numbers", &json!({"params": fields}).to_string(), Fields(fields))
    };
    let zeros = json!({"present": true, "s": "", "i": 0, "d": 0.0, "b": false});
    vec![
        back("string", "s", r#""é \"\\ \n <&> \ud83d\ude00""#),
        back("string_of_digits", "s", r#""007""#),
        back("string_empty", "s", r#""""#),
        back("int_zero", "i", "0"),
        back("int_largest", "i", "9223372036854775807"),
        back("int_smallest", "i", "-9223372036854775808"),
        back("double_exact", "d", "0.30000000000000004"),
        back("double_exponent", "d", "-2.5e-300"),
        back("double_from_int", "d", "3"),
        back("bool_false", "b", "false"),
        // `int` and `double` are interchangeable, so each must work under the other's declaration.
        numbers("double_declared_int", json!({"i": 5, "d": 0})),
        numbers("int_declared_double", json!({"i": 0, "d": 5})),
        echo("unknown_param", "unknown", r#"[{"a":null}]"#, Fields(usual.clone())),
        echo("missing_param", "s", "", Error),
        echo("null_param", "i", "null", Error),
        echo("object_for_string", "s", "{}", Error),
        echo("words_for_int", "i", r#""many""#, Error),
        echo("fraction_for_int", "i", "1.5", Error),
        echo("list_for_double", "d", "[1.5]", Error),
        echo("words_for_bool", "b", r#""perhaps""#, Error),
        case("not_json", "echo", r#"{"params":"#, Error),
        case(
            "optional_unset",
            "optional",
            r#"{"params":{"present":false}}"#,
            Fields(json!({"present": false})),
        ),
        case("optional_zero", "optional", r#"{"params":{"present":true}}"#, Fields(zeros)),
        case("absence", "absent", NO_PARAMS, Absent),
        case("handler_error", "error", NO_PARAMS, Error),
        // The contract's one documented asymmetry: Python takes it, and Go does not.
        echo("number_for_string", "s", "7", Open),
        echo("digits_for_int", "i", r#""7""#, Open),
        echo("whole_double_for_int", "i", "7.0", Open),
        echo("int_too_large", "i", "9223372036854775808", Open),
        echo("number_for_bool", "b", "1", Open),
        echo("param_twice", "s", r#""x","s":"y""#, Open),
        case("key_in_other_case", "optional", r#"{"params":{"Present":true}}"#, Open),
        case("params_left_out", "absent", "{}", Open),
        case("error_text", "error", NO_PARAMS, Shows("conformance-secret")),
        case(
            "lane_key",
            "absent",
            r#"{"params":{},"_trace_context":{"id":"conformance-lane"}}"#,
            Shows("conformance-lane"),
        ),
    ]
}

/// The two sides of the one-second bound.
pub fn slow() -> Vec<Case> {
    let sleep = |name, ms, expected| Case {
        name,
        lookup: "sleep",
        request: json!({"params": {"ms": ms}}).to_string(),
        expected,
    };
    vec![
        sleep("within_the_bound", 600, Expected::Fields(json!({"ms": 600}))),
        sleep("past_the_bound", 1500, Expected::NoAnswer),
    ]
}

pub const NO_PARAMS: &str = r#"{"params":{}}"#;

/// What came back, as an engine would read it.
pub enum Reply {
    Found(Value),
    Absent,
    Error,
    Malformed,
    Silence,
}

impl Reply {
    pub fn read(body: Option<&[u8]>) -> Self {
        let Some(body) = body else { return Self::Silence };
        match engine::read_reply(body) {
            Ok(Some(fields)) => serde_json::from_slice(fields).map_or(Self::Malformed, Self::Found),
            Ok(None) => Self::Absent,
            // Our engine lets an error win, but the contract's reply is strictly one or the other.
            Err(error) if error.kind() == CallErrorKind::Service && !says_found(body) => {
                Self::Error
            }
            Err(_) => Self::Malformed,
        }
    }
}

fn says_found(body: &[u8]) -> bool {
    serde_json::from_slice::<Value>(body).is_ok_and(|reply| reply["found"] == true)
}

impl Expected {
    /// The matrix's cell, or what should have come back.
    pub fn judge(&self, body: Option<&[u8]>) -> Result<&'static str, String> {
        match (self, Reply::read(body)) {
            (Self::Fields(expected), Reply::Found(fields)) if are_same(expected, &fields) => {
                Ok("pass")
            }
            (Self::Absent, Reply::Absent)
            | (Self::Error | Self::NoAnswer, Reply::Error)
            | (Self::NoAnswer, Reply::Silence) => Ok("pass"),
            (Self::Fields(expected), _) => Err(format!("`found: true` with the fields {expected}")),
            (Self::Absent, _) => Err("`found: false`".to_owned()),
            (Self::Error, _) => Err("an error".to_owned()),
            (Self::NoAnswer, _) => Err("an error, or no reply".to_owned()),
            (_, Reply::Silence) => Ok("silent"),
            (_, Reply::Malformed) => Ok("malformed"),
            (Self::Shows(text), _) => {
                Ok(if String::from_utf8_lossy(body.unwrap_or_default()).contains(text) {
                    "sent back"
                } else {
                    "not sent"
                })
            }
            (Self::Open, Reply::Error) => Ok("refused"),
            (Self::Open, _) => Ok("accepted"),
        }
    }

    pub fn is_settled(&self) -> bool {
        !matches!(self, Self::Open | Self::Shows(_))
    }
}

/// A whole number may be written `3` or `3.0`, as long as a double holds it exactly.
fn are_same(expected: &Value, fields: &Value) -> bool {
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
