//! The caller's half of the codec, and that everything encoded agrees with its declaration.

use std::marker::PhantomData;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use proptest::prelude::*;
use serde_json::Value;
use triggers_core::via::{Rfc3339, UnixMillis};
use triggers_core::{
    CallError, CallErrorKind, CallableParams, CallableResult, LookupParams, LookupResult,
    LookupScalar,
};

use crate::properties::{agrees, seeded};

#[derive(Clone, Debug, PartialEq, LookupScalar)]
#[manifest(inner)]
struct Id<T>(i64, PhantomData<T>);

#[derive(Clone, Copy, Debug, PartialEq, LookupScalar)]
#[manifest(type = "int")]
enum Kyc {
    Pending = -1,
    Verified = 7,
}

#[derive(Clone, Copy, Debug, PartialEq, strum::Display, strum::EnumString, LookupScalar)]
#[manifest(display)]
enum Method {
    Card,
    Bank,
}

#[derive(Clone, Debug, PartialEq, LookupParams, LookupResult)]
#[manifest(callable)]
struct Required {
    #[manifest(rename = "playerId", any_case)]
    player: Id<Self>,
    name: String,
    ratio: f64,
    #[manifest(type = "double")]
    count: u32,
    kyc: Kyc,
    method: Method,
    #[manifest(display)]
    wide: i128,
    #[manifest(via = UnixMillis)]
    at: SystemTime,
    #[manifest(skip)]
    is_cached: bool,
}

#[derive(Debug, PartialEq, LookupResult)]
#[manifest(callable)]
struct Optional {
    count: i64,
    kyc: Option<Kyc>,
    name: Option<String>,
    #[manifest(via = Rfc3339)]
    at: Option<SystemTime>,
}

prop_compose! {
    fn required()(
        (player, name, count, wide) in any::<(i64, String, u32, i128)>(),
        ratio in prop_oneof![prop::num::f64::NORMAL, any::<i64>().prop_map(|whole| whole as f64)],
        kyc in prop::sample::select(&[Kyc::Pending, Kyc::Verified]),
        method in prop::sample::select(&[Method::Card, Method::Bank]),
        millis in 0..4_000_000_000_000_u64,
    ) -> Required {
        let (player, at) = (Id(player, PhantomData), UNIX_EPOCH + Duration::from_millis(millis));
        Required { player, name, ratio, count, kyc, method, wide, at, is_cached: false }
    }
}

fn object(body: &[u8], key: &str) -> Value {
    serde_json::from_slice::<Value>(body).unwrap()[key].take()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_callable_struct_agrees_with_its_fields_and_survives_a_round_trip(
        value in required(),
        present in any::<[bool; 3]>(),
    ) {
        let (request, reply) = (value.to_request()?, value.to_reply()?);
        prop_assert!(agrees(object(&request, "params"), <Required as LookupParams>::FIELDS));
        prop_assert!(agrees(object(&reply, "fields"), <Required as LookupResult>::FIELDS));
        prop_assert_eq!(&Required::from_request(&request)?, &value);
        prop_assert_eq!(&Required::from_reply(&reply)?.unwrap(), &value);

        let optional = Optional {
            count: value.player.0,
            kyc: present[0].then_some(value.kyc),
            name: present[1].then_some(value.name),
            at: present[2].then_some(value.at),
        };
        let reply = optional.to_reply()?;
        prop_assert!(agrees(object(&reply, "fields"), Optional::FIELDS));
        prop_assert_eq!(Optional::from_reply(&reply)?, Some(optional));
    }
}

#[test]
fn each_kind_of_reply_is_told_apart() {
    let count = |reply: &str| Ok(Optional::from_reply(reply.as_bytes())?.map(|read| read.count));
    let with = |fields: &str| count(&format!(r#"{{"found":true,"fields":{fields}}}"#));
    let unexpected = |text: &str| {
        Err(CallError::new(CallErrorKind::UnexpectedFields, format!("the reply{text}")))
    };
    let malformed = |text: &str| {
        Err(CallError::new(CallErrorKind::MalformedReply, format!("the reply {text}")))
    };

    assert_eq!(count(r#"{"fields": {"new": [], "count": 5}, "found": true}"#), Ok(Some(5)));
    assert_eq!(count(r#"{"found":false}"#), Ok(None));
    assert_eq!(count(r#"{"found":false,"fields":{}}"#), Ok(None));
    assert_eq!(
        count(r#"{"found":true,"error":"x"}"#),
        Err(CallError::new(CallErrorKind::Service, "x"))
    );
    assert_eq!(with("{}"), unexpected(r#" lacks the required field "count""#));
    assert_eq!(with(r#"{"count":1,"kyc":3}"#), unexpected(r#"'s field "kyc" is not one of -1, 7"#));
    assert_eq!(with(r#"{"count":1,"count":1}"#), malformed(r#"gives the field "count" twice"#));
    assert_eq!(
        count(r#"{"found":false,"fields":{"count":1}}"#),
        malformed("has `found: false` and also fields, but must be one or the other")
    );
    // Pydantic sends a float that is declared `int` in this way.
    assert_eq!(with(r#"{"count":5.0}"#), Ok(Some(5)));
    assert_eq!(with(r#"{"count":-1e3}"#), Ok(Some(-1000)));
    for inexact in ["5.5", "9007199254740992.0", "1.2345678901234568e18"] {
        assert!(with(&format!(r#"{{"count":{inexact}}}"#)).is_err(), "{inexact}");
    }
}

#[test]
fn a_param_that_cannot_be_sent_is_named() {
    #[derive(LookupParams)]
    #[manifest(callable)]
    struct Params {
        ratio: f64,
    }
    let error = Params { ratio: f64::NAN }.to_request().unwrap_err();
    assert_eq!((error.kind(), error.param()), (CallErrorKind::InvalidParams, Some("ratio")));
    assert!(error.to_string().starts_with("param `ratio` is NaN"), "{error}");
}

#[test]
fn an_error_reply_is_an_error_with_any_code_or_none() {
    for (reply, code) in [
        (r#"{"error":"no","code":"sold_out"}"#, Some("sold_out")),
        (r#"{"code":"sold\u005fout","found":false,"error":"no"}"#, Some("sold_out")),
        (r#"{"error":"no"}"#, None),
        (r#"{"error":"no","code":null}"#, None),
        (r#"{"code":503,"error":"no"}"#, None),
        (r#"{"code":{"name":"x"},"error":"no"}"#, None),
    ] {
        let error = Optional::from_reply(reply.as_bytes()).unwrap_err();
        let expected = (CallErrorKind::Service, "no", code);
        assert_eq!((error.kind(), error.message(), error.code()), expected, "{reply}");
    }
    assert_eq!(Optional::from_reply(br#"{"found":false,"code":"unknown"}"#), Ok(None));
}
