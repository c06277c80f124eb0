//! Enums that travel by their numbers, or through a format of their own.

use serde_json::json;
use serde_repr::{Deserialize_repr, Serialize_repr};
use triggers_core::LookupScalar;

use crate::{params, required};

#[test]
fn an_int_enum_travels_as_serde_repr_sends_it() {
    #[derive(Serialize_repr, Deserialize_repr, LookupScalar)]
    #[manifest(type = "int")]
    #[repr(i8)]
    enum Kyc {
        Refused = -1,
        Pending,
        Verified = 2,
    }
    one!(Kyc);
    assert_eq!(params::<One>(), json!([required("v", "int")]));
    for number in (-3..300).map(|number| number.to_string()) {
        let by_serde = serde_json::from_str::<Kyc>(&number).map(|kyc| json!(kyc).to_string());
        assert_eq!(echo(&number).ok(), by_serde.ok());
    }
    assert_eq!(echo(r#""Verified""#).unwrap_err(), "param `v` must be one of -1, 0, 2");
}

#[test]
fn an_int_enum_may_have_expressions_skips_and_a_catch_all() {
    #[derive(LookupScalar)]
    #[manifest(type = "int")]
    #[repr(u64)]
    enum Flag {
        High = 1 << 40,
        TooHigh = u64::MAX,
        #[serde(skip_deserializing)]
        Outbound = 1,
        #[serde(other)]
        Unknown = 0,
    }
    one!(Flag);
    assert_eq!(echo("1099511627776").unwrap(), "1099511627776");
    assert_eq!(echo("1").unwrap(), "0");
    assert!(echo(&u64::MAX.to_string()).unwrap_err().contains("outside the 64 signed bits"));
}

#[test]
fn a_numbered_enum_may_choose_its_names() {
    #[derive(LookupScalar)]
    #[manifest(type = "string")]
    enum Kyc {
        Verified = 2,
    }
    one!(Kyc);
    assert_eq!(echo(r#""Verified""#).unwrap(), r#""Verified""#);
}

#[test]
fn a_display_enum_travels_by_strums_names() {
    #[derive(strum::Display, strum::EnumString, LookupScalar)]
    #[manifest(display)]
    #[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
    #[repr(u8)]
    enum Method {
        BankTransfer,
    }
    one!(Method);
    assert_eq!(params::<One>(), json!([required("v", "string")]));
    assert_eq!(echo(r#""BANK-transfer""#).unwrap(), r#""bank-transfer""#);
    let refusal = echo(r#""BankTransfer""#).unwrap_err();
    assert_eq!(refusal, "param `v` must be one of \"bank-transfer\"");
}
