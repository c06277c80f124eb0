//! `via`, on the real crates' times and secrets.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use chrono::{DateTime, Utc};
use secrecy::{ExposeSecret, SecretString};
use serde_json::json;
use triggers_core::via::{Rfc3339, Secret, UnixMillis, UnixSeconds};
use triggers_core::{LookupParams, LookupResult, LookupScalar};

use crate::{decode, encode, params, required, results};

#[test]
fn every_crates_time_travels_in_every_format() {
    macro_rules! check {
        ($($ty:ty),*) => {$({
            #[derive(LookupParams, LookupResult)]
            struct Times {
                #[manifest(via = UnixSeconds)]
                seconds: $ty,
                #[manifest(via = UnixMillis)]
                millis: $ty,
                #[manifest(via = Rfc3339)]
                text: $ty,
            }
            let declared =
                [required("seconds", "int"), required("millis", "int"), required("text", "string")];
            assert_eq!(params::<Times>(), json!(declared));
            let times = |seconds: i64, text: &str| {
                format!(r#"{{"seconds":{seconds},"millis":{},"text":"{text}"}}"#, seconds * 1000)
            };
            let recent = times(1_700_000_000, "2023-11-14T22:13:20Z");
for wire in [recent, times(-1, "1969-12-31T23:59:59Z")] {
                let read: Times = decode(&wire).unwrap();
                assert!(read.seconds == read.millis && read.millis == read.text);
                assert_eq!(encode(&read).unwrap(), wire);
            }
            // Seconds that were meant as milliseconds, and times that would panic a conversion.
            for seconds in [1_700_000_000_000, i64::MAX / 1000, i64::MIN / 1000] {
                assert_eq!(
                    decode::<Times>(&times(seconds, "")).err().unwrap(),
                    "param `seconds` must be a Unix time in seconds, within the years 0 to 9999"
                );
            }
        })*};
    }
    check!(SystemTime, DateTime<Utc>, time::OffsetDateTime, jiff::Timestamp);
}

#[test]
fn rfc_3339_reads_any_offset_and_nothing_looser() {
    one!(#[manifest(via = Rfc3339)] DateTime<Utc>);
    assert_eq!(echo(r#""2023-11-15T11:13:20.5+13:00""#).unwrap(), r#""2023-11-14T22:13:20.500Z""#);
    for bad in
        ["2023-11-14 22:13:20 UTC", "2023-11-14T22:13:20", "2023-11-14", "2023-02-30T00:00:00Z"]
    {
        assert_eq!(echo(&format!("{bad:?}")).unwrap_err(), "param `v` must be an RFC 3339 time");
    }
}

/// Every text that is one character away from a valid time.
fn near_misses() -> Vec<String> {
    let mut texts = Vec::new();
    for valid in ["2024-02-29T12:30:59Z", "1969-12-31T23:59:50.1234567891-24:50"] {
        for position in 0..=valid.len() {
            let (before, after) = valid.split_at(position);
            let rest = after.get(1..).unwrap_or_default();
            texts.push(format!("{before}{rest}"));
            for letter in "0169 tTzZ+-:.,\u{2212}\u{663}".chars() {
                texts.extend([
                    format!("{before}{letter}{rest}"),
                    format!("{before}{letter}{after}"),
                ]);
            }
        }
    }
    texts.extend(["2024-06-30T12:30:60Z", "2024-06-30T23:59:60Z", ""].map(String::from));
    texts
}

#[test]
fn rfc_3339_takes_what_go_takes_as_the_same_moment() {
    #[derive(LookupParams)]
    struct At {
        #[manifest(via = Rfc3339)]
        at: DateTime<Utc>,
    }
    let texts = near_misses();
    let mut go = std::process::Command::new(testkit::go_program("dev/go/time"));
    let by_go = testkit::stdout(go.args(&texts));
    assert_eq!(by_go.lines().count(), texts.len());
    for (text, by_go) in texts.iter().zip(by_go.lines()) {
        let ours = match decode(&json!({"at": text}).to_string()) {
            Ok(At { at }) => format!("{} {}", at.timestamp(), at.timestamp_subsec_nanos()),
            Err(_) => "refused".to_owned(),
        };
        assert_eq!(ours, by_go, "{text:?}");
    }
}

#[test]
fn an_adapter_works_inside_an_option_and_on_a_newtype() {
    #[derive(LookupScalar)]
    #[manifest(via = UnixMillis)]
    struct At(SystemTime);
    #[derive(LookupResult)]
    struct Seen {
        #[manifest(via = UnixSeconds)]
        first: Option<SystemTime>,
        #[manifest(via = UnixSeconds)]
        never: Option<SystemTime>,
        last: At,
    }
    assert_eq!(results::<Seen>()[0], json!({"name": "first", "type": "int"}));
    let just_before = UNIX_EPOCH - Duration::from_nanos(1);
    let seen = Seen { first: Some(just_before), never: None, last: At(just_before) };
    assert_eq!(encode(&seen).unwrap(), r#"{"first":-1,"last":-1}"#);
}

#[test]
fn a_stored_time_keeps_its_serde_form_beside_its_wire_form() {
    #[derive(serde::Deserialize, LookupScalar)]
    #[manifest(inner, via = UnixSeconds)]
    struct At(DateTime<Utc>);
    one!(At);
    assert_eq!(echo("1700000000").unwrap(), "1700000000");
}

#[test]
fn a_secret_can_be_received() {
    #[derive(serde::Deserialize, LookupScalar)]
    #[manifest(inner)]
    struct Token(#[manifest(via = Secret)] SecretString);
    #[derive(LookupParams)]
    struct Login {
        #[manifest(via = Secret)]
        password: SecretString,
        token: Token,
    }
    let login: Login = decode(r#"{"password":"hunter2","token":"t"}"#).unwrap();
    assert_eq!((login.password.expose_secret(), login.token.0.expose_secret()), ("hunter2", "t"));
}

#[test]
fn any_case_keeps_a_name_from_go() {
    one!(
        #[manifest(any_case)]
        u8
    );
    assert_eq!(echo("1").unwrap(), "1");

    #[derive(LookupParams, LookupResult)]
    #[manifest(any_case)]
    #[serde(rename_all = "camelCase")]
    struct Player {
        player_id: u8,
        #[manifest(rename = "größe-2")]
        size: u8,
    }
    assert_eq!(
        params::<Player>(),
        json!([required("playerId", "int"), required("größe-2", "int")])
    );
    let player: Player = decode(r#"{"gr\u00f6ße-2":2,"playerid":9,"playerId":1}"#).unwrap();
    assert_eq!(encode(&player).unwrap(), r#"{"playerId":1,"größe-2":2}"#);
}
