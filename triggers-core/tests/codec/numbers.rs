//! Numbers are exact, or they are errors.

use std::num::NonZeroU8;

use serde_json::json;
use triggers_core::{LookupParams, LookupResult};

use crate::{decode, encode, params, required};

macro_rules! one_field {
    ($($name:ident: $ty:ty $(as $declared:literal)?;)*) => {$(
        #[derive(LookupParams, LookupResult)]
        struct $name {
            $(#[manifest(type = $declared)])?
            n: $ty,
        }
    )*};
}

one_field! {
    Single: f32;
    Double: f64;
    Unsigned: u64;
    Positive: NonZeroU8;
    DoubleAsInt: f64 as "int";
    SingleAsInt: f32 as "int";
    IntAsDouble: i64 as "double";
}

fn read<P: LookupParams>(number: &str) -> Option<P> {
    decode(&format!(r#"{{"n":{number}}}"#)).ok()
}

#[test]
fn an_f32_is_rounded_once() {
    // Just above the midpoint of two f32s, but exactly on it as an f64.
    assert_eq!(read::<Single>("1.00000005960464477540").unwrap().n, 1.000_000_1);
    assert_eq!(encode(&Single { n: 0.1 }).unwrap(), r#"{"n":0.1}"#);
}

#[test]
fn a_number_that_the_field_cannot_hold_is_refused() {
    assert_eq!(read::<Unsigned>("18446744073709551615").unwrap().n, u64::MAX);
    assert!(read::<Unsigned>("18446744073709551616").is_none() && read::<Unsigned>("-1").is_none());
    assert!(read::<Positive>("0").is_none() && read::<Positive>("256").is_none());
}

#[test]
fn a_float_declared_int_takes_and_sends_only_exact_ints() {
    assert_eq!(params::<DoubleAsInt>(), json!([required("n", "int")]));
    assert_eq!(read::<DoubleAsInt>("5").unwrap().n, 5.0);
    for number in ["5.0", "1.5", "1e3", "9007199254740993", "9223372036854775807"] {
        assert!(read::<DoubleAsInt>(number).is_none(), "{number}");
    }
    assert!(read::<SingleAsInt>("16777217").is_none());
    assert_eq!(encode(&DoubleAsInt { n: -5.0 }).unwrap(), r#"{"n":-5}"#);
    assert!(encode(&DoubleAsInt { n: 0.5 }).unwrap_err().contains("has a fraction"));
    assert!(
        encode(&DoubleAsInt { n: 2_f64.powi(63) })
            .unwrap_err()
            .contains("outside the 64 signed bits")
    );
}

#[test]
fn an_int_declared_double_takes_whole_numbers_in_any_spelling() {
    for (number, value) in
        [("5.0", 5), ("1e3", 1000), ("9007199254740993.0", 9_007_199_254_740_993)]
    {
        assert_eq!(read::<IntAsDouble>(number).unwrap().n, value);
    }
    assert!(
        read::<IntAsDouble>("1.5").is_none()
            && read::<IntAsDouble>("5.0000000000000000001").is_none()
    );
    assert_eq!(encode(&IntAsDouble { n: 1 << 53 }).unwrap(), r#"{"n":9007199254740992}"#);
    assert!(encode(&IntAsDouble { n: -(1 << 53) - 1 }).unwrap_err().contains("above 2^53"));
}

#[test]
fn a_value_that_the_wire_cannot_hold_is_an_error() {
    for n in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
        assert!(
            encode(&Double { n }).unwrap_err().starts_with("result field `n` is NaN or infinite")
        );
        assert!(encode(&Single { n: n as f32 }).is_err() && encode(&DoubleAsInt { n }).is_err());
    }
    assert!(encode(&Unsigned { n: i64::MAX as u64 }).is_ok());
    assert_eq!(Unsigned { n: 1 << 63 }.to_reply().unwrap_err().field(), "n");
}

/// The expected texts are what Go's `encoding/json` writes.
#[test]
fn a_whole_double_is_sent_as_go_sends_it() {
    one!(f64);
    for (sent, back) in [
        ("5.0", "5"),
        ("-0.0", "-0"),
        ("1e15", "1000000000000000"),
        ("1.2345678901234568e20", "123456789012345680000"),
        ("1e21", "1e+21"),
    ] {
        assert_eq!(echo(sent).unwrap(), back);
    }
}
