//! A manifest has the values that an enum really travels as, and the format of an adapter.

use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use serde_repr::{Deserialize_repr, Serialize_repr};
use triggers_core::via::{Rfc3339, UnixMillis, UnixSeconds};
use triggers_core::{CustomScalar, LookupParams, LookupResult, LookupScalar, Manifest};

#[derive(LookupParams, LookupResult)]
struct Plain {
    v: bool,
}

fn manifest<P: LookupParams, R: LookupResult>() -> Manifest {
    Manifest::builder("s").declare::<P, R>("l").build().unwrap()
}

/// The details of a param of this type.
macro_rules! param {
    ($(#[$option:meta])* $ty:ty) => {{
        #[derive(LookupParams)]
        #[expect(dead_code, reason = "only its declaration is used")]
        struct Params {
            $(#[$option])*
            v: $ty,
        }
        json!(manifest::<Params, Plain>())["field_details"]["l"]["params"]["v"].take()
    }};
}

/// The details of a result field of this type.
macro_rules! result {
    ($(#[$option:meta])* $ty:ty) => {{
        #[derive(LookupResult)]
        struct Outcome {
            $(#[$option])*
            v: $ty,
        }
        json!(manifest::<Plain, Outcome>())["field_details"]["l"]["result_fields"]["v"].take()
    }};
}

macro_rules! assert_both {
    ($(#[$option:meta])* $ty:ty => $details:tt) => {
        assert_eq!(param!($(#[$option])* $ty), json!($details));
        assert_eq!(result!($(#[$option])* Option<$ty>), json!($details));
    };
}

#[derive(Serialize, Deserialize, LookupScalar)]
#[serde(rename_all = "snake_case")]
enum Tier {
    Silver,
    OldGold,
}

#[test]
fn every_route_gives_the_values_on_the_wire() {
    #[derive(LookupScalar)]
    enum Named {
        #[manifest(rename = "b")]
        Second,
        A,
    }
    #[derive(LookupScalar)]
    #[manifest(type = "int")]
    enum Numbered {
        Low = -1,
        Next,
        High = 1 << 4,
    }
    #[derive(Serialize_repr, Deserialize_repr, LookupScalar)]
    #[manifest(serde = "int")]
    #[repr(u8)]
    enum Repr {
        Only = 7,
    }
    #[derive(strum::Display, strum::EnumString, LookupScalar)]
    #[manifest(display)]
    #[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
    enum Shown {
        OnHold,
        Done,
    }
    assert_both!(Named => {"values": ["b", "A"]});
    assert_both!(Numbered => {
        "values": [-1, 0, 16],
        "variants": {"Low": -1, "Next": 0, "High": 16}
    });
    assert_both!(Tier => {"values": ["silver", "old_gold"]});
    assert_both!(Repr => {"values": [7], "variants": {"Only": 7}});
    assert_both!(Shown => {"values": ["on-hold", "done"]});
}

#[test]
fn values_show_through_newtypes_and_on_a_field_with_serde() {
    #[derive(LookupScalar)]
    struct Bare(Tier);
    #[derive(LookupScalar)]
    #[manifest(inner)]
    struct Generic<T>(T);
    #[derive(Serialize, Deserialize, LookupScalar)]
    #[manifest(serde = "string")]
    struct BySerde(Tier);
    #[derive(Serialize, Deserialize)]
    enum Foreign {
        A,
    }
    assert_both!(Generic<Bare> => {"values": ["silver", "old_gold"]});
    assert_both!(BySerde => {"values": ["silver", "old_gold"]});
    assert_both!(#[manifest(serde = "string")] Foreign => {"values": ["A"]});
}

#[test]
fn a_newtype_with_a_format_of_its_own_does_not_claim_the_values_inside_it() {
    #[derive(LookupScalar)]
    #[manifest(display)]
    struct Labelled(Tier);
    impl std::fmt::Display for Labelled {
        fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            f.write_str("tier")
        }
    }
    impl std::str::FromStr for Labelled {
        type Err = ();
        fn from_str(_: &str) -> Result<Self, ()> {
            Ok(Self(Tier::Silver))
        }
    }
    assert_both!(Labelled => null);
}

#[test]
fn a_param_has_what_is_read_and_a_result_what_is_sent() {
    macro_rules! check {
        ($($derive:ident),*) => {{
            #[derive($($derive,)* LookupScalar)]
            enum State {
                #[serde(alias = "old")]
                Both,
                #[serde(skip_serializing)]
                In,
                #[serde(skip_deserializing)]
                Out,
                #[serde(other)]
                Unknown,
            }
            let read = json!({"values": ["Both", "old", "In", "Unknown"], "catch_all": true});
            assert_eq!(param!(State), read);
            let sent = json!({"values": ["Both", "Out", "Unknown"], "catch_all": true});
            assert_eq!(result!(State), sent);
        }};
    }
    check!();
    check!(Serialize, Deserialize);
}

#[test]
fn a_variant_with_data_leaves_the_list_open() {
    #[derive(strum::Display, strum::EnumString, LookupScalar)]
    #[manifest(display)]
    enum Brand {
        Visa,
        #[strum(default)]
        Other(String),
    }
    assert_eq!(param!(Brand), json!({"values": ["Visa"], "catch_all": true}));
    assert_eq!(result!(Brand), json!({"values": ["Visa"], "catch_all": true, "open": true}));
}

#[test]
fn an_enum_that_cannot_be_written_lists_its_values_only_if_all_are_found() {
    #[derive(strum::EnumString, LookupScalar)]
    #[manifest(display)]
    #[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
    enum Usual {
        OnHold,
    }
    #[derive(strum::EnumString, LookupScalar)]
    #[manifest(display)]
    enum Unusual {
        Found,
        #[strum(serialize = "zz")]
        Asleep,
    }
    assert_eq!(param!(Usual), json!({"values": ["ON_HOLD"]}));
    assert_eq!(param!(Unusual), Value::Null);
}

#[test]
fn an_adapter_or_a_custom_scalar_names_its_format() {
    #[derive(LookupScalar)]
    #[manifest(via = UnixMillis)]
    struct At(SystemTime);
    struct Cents;
    impl CustomScalar for Cents {
        type Wire = i64;
        const FORMAT: Option<&'static str> = Some("cents");
        fn from_wire(_: i64) -> Option<Self> {
            None
        }
        fn to_wire(&self) -> Option<i64> {
            None
        }
    }
    assert_both!(#[manifest(via = UnixSeconds)] SystemTime => {"format": "unix-seconds"});
    assert_both!(#[manifest(via = Rfc3339)] SystemTime => {"format": "rfc3339"});
    assert_both!(At => {"format": "unix-millis"});
    assert_both!(Cents => {"format": "cents"});
}

#[test]
fn details_are_no_part_of_the_declaration_or_the_hash() {
    #[derive(LookupParams, LookupResult)]
    struct WithEnum {
        v: Tier,
    }
    #[derive(LookupParams, LookupResult)]
    struct WithText {
        v: String,
    }
    let (detailed, bare) = (manifest::<WithEnum, WithEnum>(), manifest::<WithText, WithText>());
    assert_eq!(detailed.runtime_lookups, bare.runtime_lookups);
    assert_eq!(detailed.hash(), bare.hash());
    assert!(!bare.to_string().contains("field_details"));
    assert_eq!(serde_json::from_str::<Manifest>(&detailed.to_string()).unwrap(), detailed);
}

#[test]
fn a_variant_that_panics_when_it_is_written_is_not_one_of_the_values() {
    #[derive(LookupScalar, strum::Display, strum::EnumString)]
    #[manifest(display)]
    enum Stage {
        Open,
        #[strum(disabled)]
        #[allow(dead_code)]
        Internal,
    }
    assert_eq!(result!(Stage), json!({"values": ["Open"]}));
}
