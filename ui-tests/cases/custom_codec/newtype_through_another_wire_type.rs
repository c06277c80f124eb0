use triggers_core::{LookupParams, LookupScalar};

#[derive(serde::Deserialize, LookupScalar)]
#[serde(try_from = "String")]
struct Id(u64); //~ custom_codec

impl TryFrom<String> for Id {
    type Error = std::num::ParseIntError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse().map(Self)
    }
}

#[derive(LookupParams)]
struct Params {
    id: Id,
}

fn main() {}
