//! Requests with known right answers, and the text of each refusal.

use serde_json::{Value, json};
use triggers_core::LookupParams;

use crate::decode;

#[derive(Debug, LookupParams)]
pub struct Full {
    s: String,
    i: i64,
    d: f64,
    b: bool,
}

#[derive(LookupParams)]
#[expect(dead_code, reason = "the cases say only whether it is accepted")]
struct Narrow {
    i: i32,
    u: u64,
    f: f32,
}

#[derive(LookupParams)]
struct Empty;

fn body(case: &Value) -> Vec<u8> {
    match case["request_hex"].as_str() {
        Some(hex) => (0..hex.len())
            .step_by(2)
            .map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap())
            .collect(),
        None => case["request"].as_str().unwrap().into(),
    }
}

#[test]
fn every_recorded_request_comes_out_as_it_says() {
    let mut count = 0;
    for line in include_str!("requests.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let body = body(&case);
        let values = match case["params"].as_str().unwrap() {
            "full" => Full::from_request(&body).map(|Full { s, i, d, b }| {
                json!({
                    "s": s, "i": i, "d_bits": format!("{:016x}", d.to_bits()), "b": b,
                })
            }),
            "narrow" => Narrow::from_request(&body).map(|_| Value::Null),
            "empty" => Empty::from_request(&body).map(|_| Value::Null),
            other => panic!("no struct `{other}`"),
        };
        match case["rust"].as_str().unwrap() {
            "accept" => assert_eq!(values.as_ref(), Ok(&case["values"]), "{}", case["id"]),
            "refuse" => assert!(values.is_err(), "{}", case["id"]),
            verdict => assert_eq!(verdict, "either"),
        }
        count += 1;
    }
    assert_eq!(count, 118);
}

#[test]
fn a_refusal_names_the_param_and_what_was_expected_but_not_the_value() {
    for (params, text) in [
        (
            r#"{"s":"x","i":"hunter2","d":1,"b":true}"#,
            "param `i` must be an int within 64 signed bits",
        ),
        (
            r#"{"s":4111111111111111,"i":1,"d":1,"b":true}"#,
            "param `s` must be a string of valid Unicode",
        ),
        (
            r#"{"s":"x","i":1,"d":1}"#,
            "param `b` is missing; every param is required, and it must be a bool",
        ),
        (r#"{"s":"x","s":"hunter2"}"#, "param `s` is given twice; send it once"),
        (r#"["hunter2"]"#, "`params` must be an object, keyed by param name"),
        (r#"{"hunter2"}"#, r#"the request is not one JSON object in UTF-8; send {"params":{..}}"#),
    ] {
        assert_eq!(decode::<Full>(params).unwrap_err(), text);
    }
    assert_eq!(Full::from_request(b"{}").unwrap_err().param(), Some("s"));
}

#[test]
fn an_unknown_key_may_nest_as_deep_as_the_body_allows() {
    let deep = format!("{}{}", "[".repeat(500_000), "]".repeat(500_000));
    assert_eq!(
        decode::<Full>(&format!(r#"{{"z":{deep},"s":"x","i":7,"d":1,"b":true}}"#)).unwrap().i,
        7
    );
}
