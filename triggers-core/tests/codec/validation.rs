//! What a type's own way in would refuse, a request does not get past.

use std::marker::PhantomData;

use nutype::nutype;
use rust_decimal::Decimal;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::json;
use triggers_core::{LookupParams, LookupScalar};

use crate::{decode, params, required};

/// Gives a newtype a `Deserialize` that takes only what `$is_valid`.
macro_rules! validating_deserialize {
    ($name:ident($inner:ty), $is_valid:expr) => {
        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let value = <$inner as Deserialize>::deserialize(deserializer)?;
                let is_valid: fn(&$inner) -> bool = $is_valid;
                if is_valid(&value) { Ok(Self(value)) } else { Err(Error::custom("hunter2")) }
            }
        }
    };
}

/// Gives a newtype a `TryFrom` that takes only what `$is_valid`.
macro_rules! validating_try_from {
    ($name:ident($inner:ty), $is_valid:expr) => {
        impl TryFrom<$inner> for $name {
            type Error = &'static str;

            fn try_from(value: $inner) -> Result<Self, Self::Error> {
                let is_valid: fn(&$inner) -> bool = $is_valid;
                if is_valid(&value) { Ok(Self(value)) } else { Err("hunter2") }
            }
        }
    };
}

#[test]
fn a_hand_written_deserialize_runs_and_its_message_is_not_shown() {
    #[derive(Serialize, LookupScalar)]
    struct Stake(i64);
    validating_deserialize!(Stake(i64), |stake| *stake > 0);
    one!(Stake);
    assert_eq!(params::<One>(), json!([required("v", "int")]));
    assert_eq!(echo("500").unwrap(), "500");
    assert_eq!(
        echo("-500").unwrap_err(),
        "param `v` must be an int within 64 signed bits that is a valid `Stake`"
    );
}

#[test]
fn a_type_with_two_ways_in_takes_the_one_that_it_names() {
    macro_rules! accepted {
        ($($route:tt)*) => {{
            #[derive(Serialize, LookupScalar)]
            #[manifest($($route)*)]
            struct Both(u8);
            validating_deserialize!(Both(u8), |n| n % 2 == 0);
            validating_try_from!(Both(u8), |n| n % 3 == 0);
            one!(Both);
            (1..=6).filter_map(|n| echo(&n.to_string()).ok()).collect::<String>()
        }};
    }
    assert_eq!(accepted!(serde = "int"), "246");
    assert_eq!(accepted!(try_from), "36");
    assert_eq!(accepted!(inner), "123456");
}

#[test]
fn a_try_from_is_the_way_in_for_a_type_with_no_serde_impl() {
    #[derive(LookupScalar)]
    struct Email(String);
    validating_try_from!(Email(String), |text| text.contains('@'));
    one!(Email);
    assert!(echo(r#""a@b""#).is_ok() && echo(r#""ab""#).is_err());
}

#[test]
fn a_plain_from_neither_changes_the_value_nor_hides_a_deserialize() {
    #[derive(Serialize, LookupScalar)]
    struct Cents(i64);
    #[derive(LookupScalar)]
    struct Bare(i64);
    impl From<i64> for Cents {
        fn from(dollars: i64) -> Self {
            Self(dollars * 100)
        }
    }
    impl From<i64> for Bare {
        fn from(dollars: i64) -> Self {
            Self(dollars * 100)
        }
    }
    validating_deserialize!(Cents(i64), |cents| *cents >= 0);
    {
        one!(Cents);
        assert_eq!(echo("7").unwrap(), "7");
        assert!(echo("-7").is_err());
    }
    one!(Bare);
    assert_eq!(echo("7").unwrap(), "7");
}

#[test]
fn serdes_conversions_run_in_both_directions() {
    #[derive(Clone, Serialize, Deserialize, LookupScalar)]
    #[serde(try_from = "String", into = "String")]
    struct Code(Box<str>);
    impl TryFrom<String> for Code {
        type Error = &'static str;
        fn try_from(text: String) -> Result<Self, Self::Error> {
            text.strip_prefix("c-").map(|code| Self(code.into())).ok_or("no prefix")
        }
    }
    impl From<Code> for String {
        fn from(code: Code) -> Self {
            format!("c-{}", code.0)
        }
    }
    one!(Code);
    assert_eq!(&*decode::<One>(r#"{"v":"c-1"}"#).unwrap().v.0, "1");
    assert_eq!(echo(r#""c-1""#).unwrap(), r#""c-1""#);
    assert!(echo(r#""1""#).is_err());
}

#[test]
fn serdes_from_is_a_way_in() {
    #[derive(Serialize, Deserialize, LookupScalar)]
    #[serde(from = "u8")]
    struct Percent(u8);
    impl From<u8> for Percent {
        fn from(value: u8) -> Self {
            Self(value.min(100))
        }
    }
    one!(Percent);
    assert_eq!(echo("250").unwrap(), "100");
}

#[test]
fn validation_runs_behind_display_and_inside_another_newtype() {
    #[derive(LookupScalar)]
    #[manifest(display)]
    struct Price(Decimal);
    validating_try_from!(Price(Decimal), Decimal::is_sign_positive);
    #[derive(LookupScalar)]
    struct Offer(Price);
    one!(Offer);
    assert_eq!(echo(r#""10.90""#).unwrap(), r#""10.90""#);
    assert!(echo(r#""-10.90""#).is_err());
}

#[test]
fn a_derived_deserialize_refuses_nothing_and_rounds_nothing() {
    #[derive(Deserialize, LookupScalar)]
    #[manifest(inner, display)]
    struct Wide(u128);
    #[derive(Deserialize, LookupScalar)]
    struct Ratio(f64);
    #[derive(Deserialize, Serialize, LookupScalar)]
    enum Tier {
        #[serde(rename = "gold")]
        Gold,
    }
    #[derive(Deserialize, LookupScalar)]
    #[manifest(serde = "string")]
    struct Wanted(Tier);
    #[derive(LookupParams)]
    struct Params {
        wide: Wide,
        ratio: Ratio,
        tier: Wanted,
    }
    let ratio = 2.638344616030823e-256;
    let wire = json!({"wide": u128::MAX.to_string(), "ratio": ratio, "tier": "gold"});
    let read: Params = decode(&wire.to_string()).unwrap();
    assert_eq!((read.wide.0, read.ratio.0), (u128::MAX, ratio));
    assert!(matches!(read.tier.0, Tier::Gold));
}

#[test]
fn nutypes_are_validated_and_sanitized() {
    #[nutype(validate(greater = 0), derive(TryFrom), derive_unchecked(LookupScalar))]
    struct Stake(i64);
    #[nutype(
        sanitize(trim, lowercase),
        validate(not_empty),
        derive(Deserialize),
        derive_unchecked(LookupScalar)
    )]
    struct Name(String);
    #[nutype(sanitize(uppercase), derive(From), derive_unchecked(LookupScalar))]
    struct Country(String);
    #[derive(LookupParams)]
    struct Bet {
        stake: Stake,
        name: Name,
        country: Country,
    }
    let bet = |stake: i64, name: &str| {
        decode::<Bet>(&json!({"stake": stake, "name": name, "country": "nz"}).to_string())
    };
    let Bet { stake, name, country } = bet(5, " Ada ").unwrap();
    assert_eq!((stake.into_inner(), &*name.into_inner(), &*country.into_inner()), (5, "ada", "NZ"));
    assert!(bet(-500, "ada").is_err() && bet(5, "  ").is_err());
}

#[test]
fn a_newtype_may_have_markers_and_generics() {
    #[derive(Deserialize, LookupScalar)]
    #[manifest(try_from)]
    struct Id<T>(i64, PhantomData<T>);
    impl<T> TryFrom<i64> for Id<T> {
        type Error = ();
        fn try_from(id: i64) -> Result<Self, ()> {
            if id > 0 { Ok(Self(id, PhantomData)) } else { Err(()) }
        }
    }
    #[derive(LookupScalar)]
    #[manifest(inner)]
    struct Tagged<const TAG: u8, T>(PhantomData<fn() -> T>, T);
    one!(Tagged<1, Id<Self>>);
    assert_eq!(params::<One>(), json!([required("v", "int")]));
    assert_eq!(echo("7").unwrap(), "7");
    assert!(echo("-7").is_err());
}

#[test]
fn a_generic_newtype_may_be_display() {
    #[derive(Deserialize, LookupScalar)]
    #[manifest(inner, display)]
    struct Id<T: ?Sized>(uuid::Uuid, #[serde(skip)] PhantomData<T>);
    one!(Id<str>);
    let id = r#""6f1c1d0e-5a0b-4b55-9d53-0c6c3f0a7e11""#;
    assert_eq!(echo(id).unwrap(), id);
    assert_eq!(echo(r#""7""#).unwrap_err(), "param `v` must be a string that is a valid `Id`");
}

#[test]
fn a_generic_newtype_runs_impls_that_have_bounds_of_their_own() {
    #[derive(Serialize, Deserialize, LookupScalar)]
    #[manifest(serde = "int")]
    struct Wrapper<T>(T);
    #[derive(LookupScalar)]
    #[manifest(try_from)]
    struct Even<T>(u8, PhantomData<T>);
    impl<T: Copy> TryFrom<u8> for Even<T> {
        type Error = ();
        fn try_from(n: u8) -> Result<Self, ()> {
            if n.is_multiple_of(2) { Ok(Self(n, PhantomData)) } else { Err(()) }
        }
    }
    {
        one!(Wrapper<std::num::NonZeroU8>);
        assert!(echo("1").is_ok() && echo("0").is_err());
    }
    one!(Even<char>);
    assert!(echo("2").is_ok() && echo("1").is_err());
}

#[test]
fn a_public_scalar_may_hold_a_private_type_or_name_a_private_adapter() {
    mod ids {
        use triggers_core::LookupScalar;
        use triggers_core::via::{Adapter, FromWire, ToWire};

        #[derive(LookupScalar)]
        struct Private(u8);

        #[derive(LookupScalar)]
        #[manifest(inner)]
        pub struct Id<T>(Private, std::marker::PhantomData<T>);

        struct Same;

        impl Adapter for Same {
            type Wire = i64;
        }

        impl FromWire<i64> for Same {
            fn from_wire(wire: i64) -> Option<i64> {
                Some(wire)
            }
        }

        impl ToWire<i64> for Same {
            fn to_wire(value: &i64) -> Option<i64> {
                Some(*value)
            }
        }

        #[derive(LookupScalar)]
        #[manifest(via = Same)]
        pub struct Count(i64);
    }
    {
        one!(ids::Count);
        assert_eq!(echo("7").unwrap(), "7");
    }
    one!(ids::Id<()>);
    assert_eq!(echo("7").unwrap(), "7");
}
