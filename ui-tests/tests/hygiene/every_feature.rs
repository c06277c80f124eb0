// One use of each thing that the derives generate. Each hygiene test includes it in its own
// surroundings, so it too relies on no prelude.

#[derive(::triggers_core::LookupScalar)]
struct Id(i64);

#[derive(::triggers_core::LookupScalar)]
#[manifest(display)]
struct Wide(u128);

#[derive(::triggers_core::LookupScalar)]
#[serde(rename_all = "lowercase")]
enum Tier {
    #[serde(alias = "premium")]
    Gold,
    #[serde(other, skip_serializing)]
    Unknown,
}

#[derive(::triggers_core::LookupScalar)]
#[manifest(type = "int")]
enum Kyc {
    Verified = 2,
}

#[derive(::triggers_core::LookupScalar)]
#[manifest(display)]
enum Method {
    Card,
}

impl ::core::str::FromStr for Method {
    type Err = ();

    fn from_str(_: &::core::primitive::str) -> ::core::result::Result<Self, ()> {
        ::core::result::Result::Ok(Self::Card)
    }
}

#[derive(::triggers_core::LookupScalar)]
#[manifest(inner)]
struct Marked<T>(T, ::core::marker::PhantomData<T>);

#[derive(::triggers_core::LookupScalar)]
#[manifest(try_from)]
struct Converted {
    value: i16,
}

impl ::core::convert::From<i16> for Converted {
    fn from(value: i16) -> Self {
        Self { value }
    }
}

#[derive(::triggers_core::LookupScalar)]
#[manifest(via = ::triggers_core::via::UnixSeconds)]
struct At(::std::time::SystemTime);

#[derive(::triggers_core::LookupParams, ::triggers_core::LookupResult)]
#[manifest(callable)]
struct Callable {
    #[manifest(rename = "kycLevel", any_case)]
    kyc: Marked<Kyc>,
    converted: Converted,
    at: At,
    #[manifest(via = ::triggers_core::via::UnixMillis)]
    millis: ::std::time::SystemTime,
    #[manifest(serde = "string")]
    letter: char,
}

#[derive(::triggers_core::LookupParams)]
#[manifest(callable)]
struct Nothing;

#[derive(::triggers_core::LookupParams)]
struct Params {
    id: Id,
    wide: Wide,
    tier: Tier,
    method: Method,
    #[manifest(display)]
    grade: char,
    #[manifest(type = "int")]
    score: f64,
    #[manifest(skip)]
    is_cached: ::core::primitive::bool,
}

#[derive(::triggers_core::LookupResult)]
#[serde(default)]
struct Outcome {
    #[manifest(required)]
    id: Id,
    #[manifest(required)]
    wide: Wide,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    tier: ::core::option::Option<Tier>,
    #[manifest(display)]
    grade: ::core::option::Option<char>,
    #[manifest(required, type = "int")]
    score: f64,
}

#[::core::prelude::v1::test]
fn the_derives_work_here() -> ::core::result::Result<(), ::std::boxed::Box<dyn ::std::error::Error>>
{
    let Nothing = <Nothing as ::triggers_core::LookupParams>::from_request(b"{}")?;
    let request =
        br#"{"params":{"id":1,"wide":"2","tier":"premium","method":"","grade":"A","score":3}}"#;
    let Params { id, wide, tier, method: Method::Card, grade, score, is_cached } =
        ::triggers_core::LookupParams::from_request(request)?;
    let outcome = Outcome {
        id,
        wide,
        tier: (!is_cached).then_some(tier),
        grade: (!is_cached).then_some(grade),
        score,
    };
    ::core::assert_eq!(
        ::triggers_core::LookupResult::to_reply(&outcome)?,
        br#"{"found":true,"fields":{"id":1,"wide":"2","tier":"gold","grade":"A","score":3}}"#
    );

    let request = br#"{"params":{"kycLevel":2,"converted":1,"at":3,"millis":4,"letter":"a"}}"#;
    let callable: Callable = ::triggers_core::LookupParams::from_request(request)?;
    let reply = ::triggers_core::LookupResult::to_reply(&callable)?;
    let callable: Callable =
        ::triggers_core::CallableResult::from_reply(&reply)?.ok_or("absent")?;
    ::core::assert_eq!(::triggers_core::CallableParams::to_request(&callable)?, request);
    ::core::result::Result::Ok(())
}
