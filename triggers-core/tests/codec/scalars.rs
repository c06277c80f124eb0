//! Newtypes, enums, `display` and scalars written by hand.

use std::fmt;
use std::net::IpAddr;
use std::str::FromStr;

use serde_json::json;
use triggers_core::{CustomScalar, LookupParams, LookupResult, LookupScalar};
use uuid::Uuid;

use crate::{decode, encode, params, required};

#[test]
fn a_newtype_travels_as_what_it_wraps() {
    #[derive(LookupScalar)]
    #[serde(transparent)]
    struct Cents(u8);
    #[derive(LookupScalar)]
    struct Price(Cents);
    one!(Price);
    assert_eq!(params::<One>(), json!([required("v", "int")]));
    assert_eq!(echo("255").unwrap(), "255");
    assert_eq!(echo("256").unwrap_err(), "param `v` must be an int from 0 to 255");
}

#[test]
fn an_enum_takes_serdes_names_in_any_case() {
    #[derive(LookupScalar)]
    #[serde(rename_all = "SCREAMING-KEBAB-CASE")]
    enum Tier {
        FreeTrial,
        #[serde(rename(serialize = "out", deserialize = "in"), alias = "old")]
        Split,
        #[manifest(rename = "\"Ünï\"")]
        Quoted,
        #[serde(skip_serializing)]
        Inbound,
    }
    one!(Tier);
    assert_eq!(params::<One>(), json!([required("v", "string")]));
    for (sent, back) in
        [("FREE-TRIAL", "FREE-TRIAL"), ("in", "out"), ("old", "out"), (r#"\"Ünï\""#, r#"\"Ünï\""#)]
    {
        assert_eq!(echo(&format!(r#""{sent}""#)).unwrap(), format!(r#""{back}""#));
    }
    assert_eq!(
        echo(r#""out""#).unwrap_err(),
        r#"param `v` must be one of "FREE-TRIAL", "in", "old", "\"Ünï\"", "INBOUND""#
    );
    assert_eq!(
        echo(r#""INBOUND""#).unwrap_err(),
        "result field `v` holds a value that its type refuses to send"
    );
}

#[test]
fn serde_other_takes_unknown_strings_and_nothing_else() {
    #[derive(LookupScalar)]
    enum Tier {
        Gold,
        #[serde(other)]
        Unknown,
    }
    one!(Tier);
    assert_eq!(echo(r#""Platinum""#).unwrap(), r#""Unknown""#);
    assert_eq!(echo("1").unwrap_err(), "param `v` must be a string");
}

#[test]
fn display_sends_foreign_types_as_strings() {
    #[derive(LookupParams)]
    struct In {
        #[manifest(display)]
        #[serde(with = "overruled")]
        id: Uuid,
        #[manifest(display, type = "string")]
        big: u64,
    }
    #[derive(LookupResult)]
    struct Out {
        #[manifest(display)]
        id: Option<Uuid>,
        #[manifest(display)]
        big: u64,
        #[manifest(display)]
        ip: Option<IpAddr>,
    }
    let wire = r#"{"id":"6f1c1d0e-5a0b-4b55-9d53-0c6c3f0a7e11","big":"18446744073709551615"}"#;
    let In { id, big } = decode(wire).unwrap();
    assert_eq!(params::<In>(), json!([required("id", "string"), required("big", "string")]));
    assert_eq!(encode(&Out { id: Some(id), big, ip: None }).unwrap(), wire);
    let refusal = decode::<In>(r#"{"id":"hunter2","big":"1"}"#).err().unwrap();
    assert_eq!(refusal, "param `id` must be a string that is a valid `Uuid`");
}

#[test]
fn a_display_newtype_goes_through_the_inner_type_if_it_has_no_format_of_its_own() {
    #[derive(LookupScalar)]
    #[manifest(display)]
    struct Address(IpAddr);
    one!(Address);
    assert_eq!(echo(r#""0:0::1""#).unwrap(), r#""::1""#);
}

#[test]
fn a_display_newtypes_own_format_is_never_bypassed() {
    #[derive(LookupScalar)]
    #[manifest(display)]
    struct UserId(u32);
    impl FromStr for UserId {
        type Err = ();
        fn from_str(text: &str) -> Result<Self, ()> {
            text.strip_prefix("usr_").and_then(|number| number.parse().ok()).map(Self).ok_or(())
        }
    }
    impl fmt::Display for UserId {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            write!(f, "usr_{}", self.0)
        }
    }
    one!(UserId);
    assert_eq!(echo(r#""usr_7""#).unwrap(), r#""usr_7""#);
    assert!(echo(r#""7""#).is_err());
}

#[test]
fn a_scalar_by_hand_is_a_conversion() {
    struct Percent(f64);
    impl CustomScalar for Percent {
        type Wire = i64;
        const EXPECTED: &'static str = "an int from 0 to 100";
        fn from_wire(wire: i64) -> Option<Self> {
            (0..=100).contains(&wire).then_some(Self(wire as f64 / 100.0))
        }
        fn to_wire(&self) -> Option<i64> {
            self.0.is_finite().then_some((self.0 * 100.0).round() as i64)
        }
    }
    one!(Percent);
    assert_eq!(params::<One>(), json!([required("v", "int")]));
    assert_eq!(echo("29").unwrap(), "29");
    assert_eq!(echo("101").unwrap_err(), "param `v` must be an int from 0 to 100");
    assert!(encode(&One { v: Percent(f64::NAN) }).is_err());
}
