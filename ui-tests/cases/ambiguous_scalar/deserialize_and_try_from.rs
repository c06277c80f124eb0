use triggers_core::LookupScalar;

#[derive(serde::Serialize, serde::Deserialize, LookupScalar)]
struct Stake(i64); //~ ambiguous_scalar

impl TryFrom<i64> for Stake {
    type Error = &'static str;

    fn try_from(value: i64) -> Result<Self, Self::Error> {
        if value > 0 { Ok(Self(value)) } else { Err("not valid") }
    }
}

fn main() {}
