//! A type with serde impls travels as they say.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::json;
use serde_with::{DeserializeFromStr, SerializeDisplay};
use triggers_core::{LookupParams, LookupResult, LookupScalar, Manifest};

use crate::{decode, encode, params, required};

/// Gives a newtype serde impls that convert to and from `$wire`.
macro_rules! by_hand {
    ($name:ident as $wire:ty, $send:expr, $receive:expr) => {
        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let send: fn(&Self) -> $wire = $send;
                send(self).serialize(serializer)
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let receive: fn($wire) -> Option<Self> = $receive;
                receive(<$wire>::deserialize(deserializer)?).ok_or_else(|| Error::custom("hunter2"))
            }
        }
    };
}

#[derive(LookupParams)]
struct NoParams;

#[derive(LookupResult)]
struct Done {
    done: bool,
}

/// Why no manifest can be built with `T` as its params, and why none can with `T` as its result.
fn refusals<T: LookupParams + LookupResult>() -> [String; 2] {
    let manifest = || Manifest::builder("s");
    [manifest().declare::<T, Done>("l"), manifest().declare::<NoParams, T>("l")]
        .map(|builder| builder.build().unwrap_err().problems()[0].to_string())
}

#[test]
fn both_halves_of_a_change_of_unit_run() {
    #[derive(LookupScalar)]
    struct Millis(i64);
    by_hand!(Millis as i64, |it| it.0 / 1000, |seconds| Some(Millis(seconds * 1000)));
    one!(Millis);
    assert_eq!(encode(&One { v: Millis(5000) }).unwrap(), r#"{"v":5}"#);
    assert_eq!(decode::<One>(r#"{"v":5}"#).unwrap().v.0, 5000);
    assert_eq!(echo("5").unwrap(), "5");
}

#[test]
fn what_a_serialize_masks_is_not_sent() {
    #[derive(LookupScalar)]
    struct Card(String);
    impl Serialize for Card {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.collect_str(&format_args!("****{}", &self.0[12..]))
        }
    }
    #[derive(LookupScalar)]
    struct Stored(Card);
    #[derive(LookupResult)]
    struct Cards {
        card: Card,
        stored: Option<Stored>,
    }
    let card = || Card("5555555555554444".into());
    let cards = Cards { card: card(), stored: Some(Stored(card())) };
    assert_eq!(encode(&cards).unwrap(), r#"{"card":"****4444","stored":"****4444"}"#);
}

#[test]
fn an_enum_travels_as_serde_with_writes_it() {
    #[derive(
        strum::Display, strum::EnumString, SerializeDisplay, DeserializeFromStr, LookupScalar,
    )]
    #[strum(serialize_all = "kebab-case")]
    enum State {
        OnHold,
    }
    one!(State);
    assert_eq!(echo(r#""on-hold""#).unwrap(), r#""on-hold""#);
    assert_eq!(echo(r#""OnHold""#).unwrap_err(), r#"param `v` must be one of "on-hold""#);
}

#[test]
fn a_type_that_wants_another_kind_fails_the_manifest_until_it_names_that_kind() {
    macro_rules! flake {
        ($(#[$option:meta])?) => {
            #[derive(LookupScalar)]
            $(#[$option])?
            struct Flake(u64);
            by_hand!(Flake as String, |it| it.0.to_string(), |id| id.parse().ok().map(Flake));
            one!(Flake);
        };
    }
    {
        flake!();
        let fix = "as `int`, but `Flake` is `string` to serde; give it \
                   `#[manifest(serde = \"string\")]`";
        assert_eq!(
            refusals::<One>(),
            ["param", "result field"]
                .map(|role| format!(r#"[custom_codec] lookup "l" declares the {role} "v" {fix}"#))
        );
        assert!(encode(&One { v: Flake(7) }).unwrap_err().contains(r#"serde = "string""#));
        assert!(echo("7").is_err());
    }
    flake!(#[manifest(serde = "string")]);
    assert_eq!(echo(r#""7""#).unwrap(), r#""7""#);
    assert!(Manifest::builder("s").declare::<One, One>("l").build().is_ok());
}

#[test]
fn the_manifest_finds_each_kind_of_disagreement() {
    macro_rules! check {
        ($(#[$option:meta])* $ty:ty => $words:literal) => {{
            #[derive(LookupParams, LookupResult)]
            struct One {
                $(#[$option])*
                v: $ty,
            }
            for refusal in refusals::<One>() {
                assert!(refusal.contains($words), "{refusal}");
            }
        }};
    }
    #[derive(LookupScalar)]
    struct Cents(i64);
    by_hand!(Cents as f64, |it| it.0 as f64 / 100.0, |it| Some(Cents((it * 100.0) as i64)));
    #[derive(LookupScalar)]
    struct Price(Cents);
    #[derive(Serialize, Deserialize, LookupScalar)]
    struct Room {
        id: String,
    }
    #[derive(Serialize, Deserialize)]
    struct Chain(Option<Box<Chain>>);
    check!(Cents => r#"serde = "double""#);
    check!(Price => r#"`Cents` is `double`"#);
    check!(Room => "#[serde(transparent)]");
    check!(#[manifest(serde = "int")] uuid::Uuid => r#"serde = "string""#);
    check!(#[manifest(serde = "string")] Vec<u8> => "not one flat scalar");
    check!(#[manifest(serde = "string")] Chain => "not one flat scalar");
}

#[test]
fn an_enum_that_is_only_sent_is_judged_by_what_it_sends() {
    #[derive(LookupScalar)]
    enum Level {
        Low,
    }
    impl Serialize for Level {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.serialize_u8(1)
        }
    }
    #[derive(LookupResult)]
    struct Risk {
        level: Level,
    }
    let error = Manifest::builder("s").declare::<NoParams, Risk>("l").build().unwrap_err();
    assert!(error.to_string().contains(r#"serde = "int""#), "{error}");
}

#[test]
fn transparent_does_not_hide_a_deserialize_and_may_have_a_named_field() {
    #[derive(Serialize, LookupScalar)]
    #[serde(transparent)]
    struct Email {
        text: String,
    }
    impl<'de> Deserialize<'de> for Email {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let text = String::deserialize(deserializer)?;
            if text.contains('@') { Ok(Self { text }) } else { Err(Error::custom("hunter2")) }
        }
    }
    one!(Email);
    assert_eq!(params::<One>(), json!([required("v", "string")]));
    assert_eq!(echo(r#""a@b""#).unwrap(), r#""a@b""#);
    let refusal = "param `v` must be a string of valid Unicode that is a valid `Email`";
    assert_eq!(echo(r#""nope""#).unwrap_err(), refusal);
}

#[test]
fn a_deserialize_may_borrow_a_string_even_if_it_has_escapes() {
    #[derive(Serialize, LookupScalar)]
    struct Slug(String);
    impl<'de> Deserialize<'de> for Slug {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            Ok(Self(<&str>::deserialize(deserializer)?.to_lowercase()))
        }
    }
    one!(Slug);
    assert_eq!(echo(r#""A\u002dB""#).unwrap(), r#""a-b""#);
}

#[test]
fn an_enum_with_data_or_conversions_travels_once_it_names_serde() {
    #[derive(Serialize, Deserialize, LookupScalar)]
    #[manifest(serde = "string")]
    enum Brand {
        Visa,
        #[serde(untagged)]
        Other(String),
    }
    #[derive(Clone, Serialize, Deserialize, LookupScalar)]
    #[manifest(serde = "int")]
    #[serde(from = "u8", into = "u8")]
    enum Kind {
        First,
        Unknown(u8),
    }
    impl From<u8> for Kind {
        fn from(number: u8) -> Self {
            if number == 1 { Self::First } else { Self::Unknown(number) }
        }
    }
    impl From<Kind> for u8 {
        fn from(kind: Kind) -> Self {
            if let Kind::Unknown(number) = kind { number } else { 1 }
        }
    }
    {
        one!(Brand);
        assert!(matches!(decode::<One>(r#"{"v":"Visa"}"#).unwrap().v, Brand::Visa));
        assert_eq!(echo(r#""amex""#).unwrap(), r#""amex""#);
    }
    one!(Kind);
    assert!(matches!(decode::<One>(r#"{"v":1}"#).unwrap().v, Kind::First));
    assert_eq!(echo("9").unwrap(), "9");
}

#[test]
fn numbers_keep_the_wires_rules() {
    #[derive(Serialize, Deserialize, LookupScalar)]
    struct Count(u64);
    #[derive(Serialize, Deserialize, LookupScalar)]
    struct Ratio(f32);
    {
        one!(Count);
        assert!(["5.0", "1e3", r#""5""#, "null", "-1"].iter().all(|bad| echo(bad).is_err()));
        assert!(echo(&u64::MAX.to_string()).unwrap_err().contains("outside the 64 signed bits"));
    }
    {
        one!(
            #[manifest(type = "double")]
            Count
        );
        assert_eq!(echo("1e3").unwrap(), "1000");
    }
    one!(Ratio);
    assert_eq!(echo("0.1").unwrap(), "0.1");
    assert_eq!(echo("5").unwrap(), "5");
    // As an `f64` this is exactly halfway between two `f32`s.
    assert_eq!(echo("1.00000005960464477539062500001").unwrap(), "1.0000001");
    assert!(echo("1e39").is_err());
    assert!(encode(&One { v: Ratio(f32::NAN) }).unwrap_err().contains("NaN"));
}

#[test]
fn anything_but_one_scalar_makes_the_reply_an_error() {
    #[derive(LookupResult)]
    struct Any {
        #[manifest(serde = "string")]
        v: serde_json::Value,
    }
    assert_eq!(encode(&Any { v: json!("a") }).unwrap(), r#"{"v":"a"}"#);
    for v in [json!(null), json!(1), json!(1.5), json!(true), json!(["a"]), json!({"a": "b"})] {
        assert!(encode(&Any { v }).unwrap_err().contains("by its `Serialize`"));
    }
}
