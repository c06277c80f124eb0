//! On every route, what is sent has the declared type and is read back equal. On the `serde` route
//! it is also what serde_json sends.

use std::fmt::Debug;
use std::net::IpAddr;

use chrono::{DateTime, SecondsFormat, Utc};
use nutype::nutype;
use proptest::prelude::*;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use serde_repr::{Deserialize_repr, Serialize_repr};
use serde_with::{DeserializeFromStr, DisplayFromStr, SerializeDisplay, serde_as};
use triggers_core::via::{Rfc3339, UnixMillis};
use triggers_core::{CallableParams, CallableResult, LookupParams, LookupResult, LookupScalar};
use url::Url;
use uuid::Uuid;

use crate::properties::{agrees, seeded};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, LookupScalar)]
struct Name(String);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, LookupScalar)]
struct Flag(bool);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, LookupScalar)]
struct Ratio(f64);

#[serde_as]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, LookupScalar)]
#[manifest(serde = "string")]
struct Flake(#[serde_as(as = "DisplayFromStr")] u64);

#[nutype(
    sanitize(with = |n: i32| n.max(0)),
    derive(Clone, Debug, PartialEq, Serialize, Deserialize),
    derive_unchecked(LookupScalar)
)]
struct Clamped(i32);

#[nutype(
    validate(less = 100),
    derive(Clone, Debug, PartialEq, TryFrom),
    derive_unchecked(LookupScalar)
)]
struct Percent(u8);

macro_rules! enums {
    ($($(#[$option:meta])* $name:ident;)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, LookupScalar)]
        $(#[$option])*
        enum $name {
            OnHold,
            Done,
        }

        impl $name {
            fn any() -> impl Strategy<Value = Self> {
                prop::sample::select(&[Self::OnHold, Self::Done][..])
            }
        }
    )*};
}

enums! {
    #[derive(Serialize, Deserialize)] #[serde(rename_all = "kebab-case")] Derived;
    #[derive(Serialize_repr, Deserialize_repr)] #[repr(u8)] #[manifest(serde = "int")] Repr;
    #[derive(strum::Display, strum::EnumString, SerializeDisplay, DeserializeFromStr)]
    #[strum(serialize_all = "snake_case")] With;
    #[derive(strum::Display, strum::EnumString)] #[manifest(display)] Strum;
    #[manifest(type = "int")] Numbered;
    Named;
}

#[derive(Clone, Debug, PartialEq, Serialize, LookupParams, LookupResult)]
#[manifest(callable)]
struct BySerde {
    name: Name,
    flag: Flag,
    ratio: Ratio,
    flake: Flake,
    clamped: Clamped,
    derived: Derived,
    repr: Repr,
    with: With,
    #[manifest(serde = "string")]
    uuid: Uuid,
    #[manifest(serde = "string")]
    url: Url,
    #[manifest(serde = "string")]
    decimal: Decimal,
    #[manifest(serde = "string")]
    ip: IpAddr,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, LookupScalar)]
#[manifest(inner, display)]
struct Id(Uuid);

#[derive(Clone, Debug, PartialEq, LookupScalar)]
struct Plain(i64);

#[derive(Clone, Debug, PartialEq, LookupParams, LookupResult)]
#[manifest(callable)]
struct ByOtherRoutes {
    id: Id,
    plain: Plain,
    percent: Percent,
    strum: Strum,
    numbered: Numbered,
    named: Named,
    #[manifest(display)]
    url: Url,
    #[manifest(display)]
    decimal: Decimal,
    #[manifest(via = Rfc3339)]
    at: DateTime<Utc>,
    #[manifest(via = UnixMillis)]
    millis: DateTime<Utc>,
}

fn uuid() -> impl Strategy<Value = Uuid> {
    any::<u128>().prop_map(Uuid::from_u128)
}

/// Some are longer than the buffer that a short `Display` goes through.
fn url() -> impl Strategy<Value = Url> {
    "[a-z/ é\"]{0,80}".prop_map(|path| format!("https://example.com/{path}").parse().unwrap())
}

fn decimal() -> impl Strategy<Value = Decimal> {
    (any::<i64>(), 0..20_u32).prop_map(|(digits, scale)| Decimal::new(digits, scale))
}

/// A time in the years 0 to 9999, whose fraction is a multiple of one of `units` in nanoseconds.
fn time(units: &'static [u32]) -> impl Strategy<Value = DateTime<Utc>> {
    let seconds = -62_167_219_200..253_402_300_800_i64;
    (seconds, 0..1_000_000_000_u32, prop::sample::select(units)).prop_map(
        |(seconds, nanos, unit)| DateTime::from_timestamp(seconds, nanos - nanos % unit).unwrap(),
    )
}

prop_compose! {
    fn by_serde()(
        (name, flag, flake, clamped) in any::<(String, bool, u64, i32)>(),
        // serde_json, which reads what we send, rounds some longer doubles wrongly.
        ratio in any::<i32>().prop_map(|eighths| f64::from(eighths | 1) / 8.0),
        (derived, repr, with) in (Derived::any(), Repr::any(), With::any()),
        (uuid, url, decimal, ip) in (uuid(), url(), decimal(), any::<IpAddr>()),
    ) -> BySerde {
        let (name, flag, ratio, flake) = (Name(name), Flag(flag), Ratio(ratio), Flake(flake));
        let clamped = Clamped::new(clamped);
        BySerde { name, flag, ratio, flake, clamped, derived, repr, with, uuid, url, decimal, ip }
    }
}

prop_compose! {
    fn by_other_routes()(
        (id, plain, percent) in (uuid().prop_map(Id), any::<i64>().prop_map(Plain), 0..100_u8),
        (strum, numbered, named) in (Strum::any(), Numbered::any(), Named::any()),
        (url, decimal) in (url(), decimal()),
        (at, millis) in (time(&[1, 1000, 1_000_000, 1_000_000_000]), time(&[1_000_000])),
    ) -> ByOtherRoutes {
        let percent = Percent::try_new(percent).unwrap();
        ByOtherRoutes { id, plain, percent, strum, numbered, named, url, decimal, at, millis }
    }
}

/// Sends `value` as params and as a result, and gives the JSON of its fields.
fn round_trip<T: CallableParams + CallableResult + Debug + PartialEq>(value: &T) -> Value {
    let (request, reply) = (value.to_request().unwrap(), value.to_reply().unwrap());
    assert_eq!(&T::from_request(&request).unwrap(), value);
    assert_eq!(&T::from_reply(&reply).unwrap().unwrap(), value);
    let fields = serde_json::from_slice::<Value>(&reply).unwrap()["fields"].take();
    assert_eq!(serde_json::from_slice::<Value>(&request).unwrap()["params"], fields);
    assert!(agrees(fields.clone(), <T as LookupResult>::FIELDS), "{fields}");
    fields
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 500, ..seeded() })]

    #[test]
    fn the_serde_route_sends_serde_jsons_value(value in by_serde()) {
        prop_assert_eq!(round_trip(&value), json!(value));
    }

    #[test]
    fn every_other_route_reads_back_what_it_sends(value in by_other_routes()) {
        let fields = round_trip(&value);
        prop_assert_eq!(&fields["at"], &value.at.to_rfc3339_opts(SecondsFormat::AutoSi, true));
        prop_assert_eq!(&fields["millis"], value.millis.timestamp_millis());
        prop_assert_eq!(&fields["url"], value.url.as_str());
    }
}
