//! Seeded properties of the codec.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde::Serialize;
use serde_json::{Value, json};
use triggers_core::{FieldType, InputField, LookupParams, LookupResult};

use crate::{decode, encode};

#[derive(Clone, Debug, PartialEq, Serialize, LookupParams, LookupResult)]
struct Plain {
    text: String,
    a_rather_long_name_for_a_field: i64,
    ratio: f64,
    small: f32,
    is_active: bool,
    is_absent: u16,
}

fn plain() -> impl Strategy<Value = Plain> {
    let double = any::<u64>().prop_map(f64::from_bits).prop_filter("finite", |n| n.is_finite());
    let double =
        prop_oneof![double, -1e6..1e6, any::<i32>().prop_map(|cents| f64::from(cents) / 100.0)];
    let single = any::<u32>().prop_map(f32::from_bits).prop_filter("finite", |n| n.is_finite());
    (r#"(\PC|[\x00-\x1f"\\]){0,40}"#, any::<i64>(), double, single, any::<bool>(), any::<u16>())
        .prop_map(|(text, a_rather_long_name_for_a_field, ratio, small, is_active, is_absent)| {
            Plain { text, a_rather_long_name_for_a_field, ratio, small, is_active, is_absent }
        })
}

#[derive(Debug, LookupResult)]
struct Risky {
    wide: u64,
    any_double: f64,
    #[manifest(type = "int")]
    as_int: Option<f64>,
    #[manifest(type = "double")]
    as_double: Option<i64>,
    #[manifest(display)]
    shown: Option<i128>,
    flag: bool,
}

fn risky() -> impl Strategy<Value = Risky> {
    let as_int =
        prop::option::of(prop_oneof![any::<i32>().prop_map(f64::from), prop::num::f64::ANY]);
    let shrunk = (any::<u64>(), 0..64).prop_map(|(n, shift)| n >> shift);
    (
        shrunk.clone(),
        prop::num::f64::ANY,
        as_int,
        prop::option::of(shrunk),
        any::<Option<i128>>(),
        any::<bool>(),
    )
        .prop_map(|(wide, any_double, as_int, as_double, shown, flag)| Risky {
            wide,
            any_double,
            as_int,
            as_double: as_double.map(|n| n as i64),
            shown,
            flag,
        })
}

pub fn seeded() -> ProptestConfig {
    let defaults = ProptestConfig::with_cases(2000);
    ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..defaults }
}

/// Whether `object` has the `declared` fields, each of its type, and no others.
pub fn agrees(object: Value, declared: &[InputField]) -> bool {
    let Value::Object(mut members) = object else { return false };
    let agrees = declared.iter().all(|field| match (members.remove(field.name), field.ty) {
        (None, _) => !field.required,
        (Some(value), FieldType::Int) => value.is_i64(),
        (Some(value), FieldType::Double) => value.is_number(),
        (Some(value), FieldType::Bool) => value.is_boolean(),
        (Some(value), FieldType::String) => value.is_string(),
    });
    agrees && members.is_empty()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn whatever_is_encoded_agrees_with_its_declaration(result in risky()) {
        if let Ok(fields) = encode(&result) {
            prop_assert!(agrees(serde_json::from_str(&fields)?, Risky::FIELDS));
            prop_assert!(result.as_double.is_none_or(|int| int.unsigned_abs() <= 1 << 53));
        }
    }

    #[test]
    fn a_plain_structs_wire_is_serdes_own_but_for_whole_doubles(mut value in plain()) {
        if value.ratio.fract() == 0.0 && value.ratio.abs() < 1e21 {
            value.ratio = 0.5;
        }
        if value.small.fract() == 0.0 && value.small.abs() < 1e21 {
            value.small = 0.5;
        }
        prop_assert_eq!(encode(&value).unwrap(), serde_json::to_string(&value)?);
    }

    #[test]
    fn numbers_survive_bit_for_bit(value in plain()) {
        let back: Plain = decode(&encode(&value).unwrap()).unwrap();
        prop_assert_eq!(
            (back.ratio.to_bits(), back.small.to_bits()),
            (value.ratio.to_bits(), value.small.to_bits())
        );
        prop_assert_eq!(back, value);
    }

    #[test]
    fn order_spacing_and_unknown_keys_change_nothing(
        value in plain(),
        order in Just(Vec::from_iter(0..8)).prop_shuffle(),
        space in prop::sample::select(vec!["", " ", "\r\n\t"]),
    ) {
        let members = [
            ("text", json!(value.text).to_string()),
            ("a_rather_long_name_for_a_field", value.a_rather_long_name_for_a_field.to_string()),
            ("ratio", format!("{:e}", value.ratio)),
            ("small", format!("{:e}", value.small)),
            ("is_active", value.is_active.to_string()),
            ("is_absent", value.is_absent.to_string()),
            ("is_activf", r#"{"text":[null]}"#.to_owned()),
            ("texu", "1e999".to_owned()),
        ];
        let written = |(key, value): &(&str, String)| format!(r#"{space}"{key}":{space}{value}"#);
        let members: Vec<_> = order.iter().map(|&at: &usize| written(&members[at])).collect();
        let params = format!("{space}{{{}{space}}}{space}", members.join(","));
        prop_assert_eq!(decode::<Plain>(&params), Ok(value));
    }

    #[test]
    fn no_bytes_panic_the_decoder_and_only_json_is_accepted(
        value in plain(),
        edits in prop::collection::vec(
            (
                any::<prop::sample::Index>(),
                0..3_usize,
                prop_oneof![any::<u8>(), prop::sample::select(br#"{}[]",:\-+.eE0 "#.to_vec())]
            ),
            1..4
        ),
        noise in any::<Vec<u8>>(),
    ) {
        prop_assert!(Plain::from_request(&noise).is_err());
        let mut body = serde_json::to_vec(&json!({"params": value, "z": [1]}))?;
        for (at, removed, byte) in edits {
            let at = at.index(body.len());
            body.splice(at..body.len().min(at + removed), [byte]);
        }
        if Plain::from_request(&body).is_ok() {
            prop_assert!(serde_json::from_slice::<serde::de::IgnoredAny>(&body).is_ok());
        }
    }
}
