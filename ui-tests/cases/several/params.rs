use triggers_core::LookupParams;

#[derive(LookupParams)]
#[serde(deny_unknown_fields)]
struct Params {
    #[manifest(renam = "a")]
    first: String,
    #[serde(with = "codec")]
    second: i64,
    third: Vec<u8>,
    fourth: &'static str,
    fifth: Option<i64>,
    #[manifest(type = "bool")]
    sixth: i64,
    #[serde(alias = "7")]
    seventh: i64,
    #[serde(rename = "Eighth")]
    eighth: i64,
    fine: bool,
    #[serde(rename = "fine")]
    ninth: i64,
}

fn main() {}
