//! Ways of writing a struct that must all come out right.

use serde::{Deserialize, Serialize};
use triggers_core::{FieldType, InputField, LookupParams, LookupResult};

fn names(fields: &[InputField]) -> Vec<&str> {
    fields.iter().map(|field| field.name).collect()
}

#[test]
fn raw_identifiers_lose_their_prefix() {
    #[derive(triggers_core::LookupScalar)]
    #[allow(non_camel_case_types)]
    enum r#Kind {
        r#match,
    }
    #[derive(LookupParams, LookupResult)]
    struct r#Both {
        r#type: r#Kind,
    }
    let both = Both::from_request(br#"{"params":{"type":"match"}}"#).unwrap();
    assert_eq!(both.to_reply().unwrap(), br#"{"found":true,"fields":{"type":"match"}}"#);
}

#[test]
fn cfg_removes_a_field_and_cfg_attr_applies() {
    #[derive(LookupResult)]
    struct Outcome {
        #[cfg(not(test))]
        gone: Vec<u8>,
        #[cfg(test)]
        #[cfg_attr(test, manifest(rename = "kept"))]
        here: bool,
    }
    assert_eq!(names(Outcome::FIELDS), ["kept"]);
}

#[test]
fn one_struct_takes_both_derives_and_serdes() {
    #[derive(Debug, PartialEq, Serialize, Deserialize, LookupParams, LookupResult)]
    #[serde(rename_all = "camelCase")]
    struct Player {
        #[manifest(rename = "player_id")]
        player_id: String,
        level: u8,
    }
    let player = Player::from_request(br#"{"params":{"player_id":"ada","level":3}}"#).unwrap();
    assert_eq!(<Player as LookupParams>::FIELDS, <Player as LookupResult>::FIELDS);
    assert_eq!(serde_json::to_string(&player).unwrap(), r#"{"playerId":"ada","level":3}"#);
}

mod facade {
    pub use triggers_core as sdk;
}

#[test]
fn a_reexported_crate_is_named_by_its_path() {
    #[derive(facade::sdk::LookupResult)]
    #[manifest(crate = "crate::facade::sdk")]
    struct Outcome {
        is_active: bool,
    }
    assert_eq!(names(Outcome::FIELDS), ["is_active"]);
}

#[test]
fn aliases_and_macros_are_judged_by_what_they_are() {
    type Maybe = Option<u8>;
    type Vec = bool;
    macro_rules! outcome {
        ($($field:ident: $ty:ty),*) => {
            #[derive(LookupResult)]
            struct Outcome { $($field: $ty),* }
        };
    }
    outcome!(level: Maybe, flag: Vec, site: Option<String>);
    let declared = Outcome::FIELDS.iter().map(|field| (field.ty, field.required));
    assert!(declared.eq([
        (FieldType::Int, false),
        (FieldType::Bool, true),
        (FieldType::String, false)
    ]));
}

#[test]
fn packed_structs_and_structs_with_destructors_work() {
    #[derive(LookupParams, LookupResult)]
    #[repr(C, packed)]
    struct Packed {
        flag: bool,
        count: u64,
    }
    #[derive(LookupParams)]
    struct Guarded {
        flag: bool,
    }
    impl Drop for Guarded {
        fn drop(&mut self) {}
    }
    let request = br#"{"params":{"flag":true,"count":7}}"#;
    assert!(Guarded::from_request(request).unwrap().flag);
    let reply = Packed::from_request(request).unwrap().to_reply().unwrap();
    assert_eq!(reply, br#"{"found":true,"fields":{"flag":true,"count":7}}"#);
}

#[test]
fn a_destructor_stops_neither_a_cast_nor_a_default() {
    #[derive(triggers_core::LookupScalar)]
    #[manifest(type = "int")]
    #[repr(u8)]
    enum Level {
        Low = Self::FIRST,
        High,
    }
    impl Level {
        const FIRST: u8 = 3;
    }
    impl Drop for Level {
        fn drop(&mut self) {}
    }
    #[derive(LookupParams)]
    #[serde(default)]
    struct Guarded {
        #[manifest(required)]
        level: Level,
        #[serde(skip)]
        cache: Vec<u8>,
    }
    impl Default for Guarded {
        fn default() -> Self {
            Self { level: Level::Low, cache: vec![1] }
        }
    }
    impl Drop for Guarded {
        fn drop(&mut self) {}
    }
    let guarded = Guarded::from_request(br#"{"params":{"level":4}}"#).unwrap();
    assert!(matches!(guarded.level, Level::High) && guarded.cache == [1]);
}

/// This module is the test: it does not compile if generated code warns.
#[deny(deprecated)]
mod deprecation {
    use triggers_core::{LookupParams, LookupResult, LookupScalar};

    #[deprecated]
    #[derive(LookupScalar)]
    pub struct OldId(pub u8);

    #[derive(LookupScalar)]
    pub enum Tier {
        #[deprecated]
        Bronze,
    }

    #[deprecated]
    #[derive(LookupParams)]
    pub struct OldParams {
        pub tier: Tier,
    }

    #[allow(deprecated)]
    #[derive(LookupResult)]
    pub struct Outcome {
        pub id: OldId,
    }
}

#[test]
#[expect(deprecated)]
fn what_is_deprecated_still_travels() {
    let params = deprecation::OldParams::from_request(br#"{"params":{"tier":"Bronze"}}"#).unwrap();
    assert!(matches!(params.tier, deprecation::Tier::Bronze));
    assert!(deprecation::Outcome { id: deprecation::OldId(1) }.to_reply().is_ok());
}
