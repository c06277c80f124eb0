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

#[derive(::triggers_core::LookupParams)]
struct Nothing;

#[derive(::triggers_core::LookupParams)]
struct Params {
    id: Id,
    wide: Wide,
    tier: Tier,
    #[manifest(display)]
    grade: char,
    #[manifest(type = "int")]
    score: f64,
    #[manifest(skip)]
    is_cached: bool,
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
    let request = br#"{"params":{"id":1,"wide":"2","tier":"premium","grade":"A","score":3}}"#;
    let Params { id, wide, tier, grade, score, is_cached } =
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
    ::core::result::Result::Ok(())
}
