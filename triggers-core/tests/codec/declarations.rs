//! Names, skips and options.

use std::borrow::Cow;
use std::num::{NonZeroI8, NonZeroU64, NonZeroUsize};
use std::sync::Arc;

use serde_json::json;
use triggers_core::{LookupParams, LookupResult};

use crate::{decode, encode, params, required, results};

#[test]
fn each_standard_type_has_its_wire_type() {
    macro_rules! check {
        ($declared:literal, $text:literal: $($ty:ty),*) => {$({
            #[derive(LookupParams, LookupResult)]
            struct One {
                value: $ty,
            }
            assert_eq!(params::<One>(), json!([required("value", $declared)]));
            assert_eq!(results::<One>(), params::<One>());
            let wire = concat!(r#"{"value":"#, $text, "}");
            assert_eq!(encode(&decode::<One>(wire).unwrap()).unwrap(), wire);
        })*};
    }
    check!(
        "int",
        "7": i8,
        i16,
        i32,
        i64,
        isize,
        u8,
        u16,
        u32,
        u64,
        usize,
        NonZeroI8,
        NonZeroU64,
        NonZeroUsize
    );
    check!("double", "0.1": f32, f64);
    check!("bool", "false": bool);
    check!("string", r#""é\n""#: String, Box<str>, Arc<str>, Cow<'static, str>);
}

#[test]
fn manifest_rename_outranks_serdes_which_outranks_the_field_name() {
    #[derive(LookupResult)]
    #[serde(rename_all(serialize = "snake_case", deserialize = "camelCase"))]
    struct Names {
        #[manifest(rename = "first")]
        #[serde(rename = "Ignored")]
        a: bool,
        #[serde(rename(serialize = "second", deserialize = "Ignored"), alias = "ignored")]
        b: bool,
        third_one: &'static str,
    }
    assert_eq!(
        encode(&Names { a: true, b: false, third_one: "" }).unwrap(),
        r#"{"first":true,"second":false,"third_one":""}"#
    );
}

#[test]
fn manifest_rename_overrules_a_split_name() {
    #[derive(LookupParams)]
    struct Shared {
        #[manifest(rename = "id")]
        #[serde(alias = "uid", rename(serialize = "a", deserialize = "b"))]
        id: u8,
    }
    assert_eq!(decode::<Shared>(r#"{"id":1,"uid":2}"#).unwrap().id, 1);
    assert!(decode::<Shared>(r#"{"uid":2}"#).is_err());
}

#[test]
fn skips_follow_their_direction_and_their_types_are_not_judged() {
    fn seven() -> Vec<u8> {
        vec![7]
    }
    #[derive(LookupParams, LookupResult)]
    struct Skips {
        #[manifest(skip)]
        ours: Vec<u8>,
        #[serde(skip, default = "seven")]
        theirs: Vec<u8>,
        #[serde(skip_serializing)]
        inbound: i64,
        #[serde(skip_deserializing)]
        outbound: i64,
    }
    assert_eq!(params::<Skips>(), json!([required("inbound", "int")]));
    assert_eq!(results::<Skips>(), json!([required("outbound", "int")]));
    let skips: Skips = decode(r#"{"ours":[1],"theirs":[2],"inbound":3,"outbound":4}"#).unwrap();
    assert_eq!(encode(&skips).unwrap(), r#"{"outbound":0}"#);
    assert_eq!((skips.ours, skips.theirs, skips.inbound), (vec![], vec![7], 3));
}

#[test]
fn required_lifts_a_default_and_the_key_is_still_needed() {
    #[derive(LookupParams)]
    #[serde(default = "Lifted::fallback")]
    struct Lifted {
        #[manifest(required)]
        #[serde(default, skip_serializing_if = "String::is_empty")]
        id: String,
        #[serde(skip)]
        retries: u8,
    }
    impl Lifted {
        fn fallback() -> Self {
            Self { id: "unused".to_owned(), retries: 3 }
        }
    }
    assert_eq!(params::<Lifted>(), json!([required("id", "string")]));
    let Lifted { id, retries } = decode(r#"{"id":"a"}"#).unwrap();
    assert_eq!((&*id, retries), ("a", 3));
    assert!(decode::<Lifted>("{}").is_err());
}

#[test]
fn none_is_absent_and_zero_values_are_sent() {
    #[derive(LookupResult)]
    struct Optionals {
        a: Option<i64>,
        #[serde(default, skip_serializing_if = "::std::option::Option::is_none")]
        b: Option<String>,
        #[serde(skip_serializing_if = "Option::<bool>::is_none")]
        c: Option<bool>,
        #[serde(skip_serializing_if = "<Option<_>>::is_none")]
        d: Option<f64>,
    }
    assert_eq!(results::<Optionals>()[0], json!({"name": "a", "type": "int"}));
    assert_eq!(encode(&Optionals { a: None, b: None, c: None, d: None }).unwrap(), "{}");
    let zeros = Optionals { a: Some(0), b: Some(String::new()), c: Some(false), d: Some(0.0) };
    assert_eq!(encode(&zeros).unwrap(), r#"{"a":0,"b":"","c":false,"d":0}"#);
}

#[test]
fn serde_options_for_the_other_direction_have_no_bearing() {
    #[derive(LookupParams)]
    #[serde(into = "Other", tag = "kind", rename = "Renamed", bound = "", expecting = "params")]
    struct In {
        #[serde(serialize_with = "other", borrow)]
        a: Cow<'static, str>,
    }
    #[derive(LookupResult)]
    #[serde(try_from = "Other", deny_unknown_fields)]
    struct Out {
        #[serde(deserialize_with = "other")]
        a: Cow<'static, str>,
    }
    let In { a } = decode(r#"{"a":"x"}"#).unwrap();
    assert_eq!(encode(&Out { a }).unwrap(), r#"{"a":"x"}"#);
}

#[test]
fn a_lookup_may_take_no_params() {
    #[derive(LookupParams)]
    struct Braces {}
    assert_eq!(params::<Braces>(), json!([]));
    assert!(decode::<Braces>(r#"{"unknown":1}"#).is_ok());
}
