use triggers_core::LookupScalar;

#[derive(Clone, serde::Deserialize, LookupScalar)]
#[manifest(type = "int")]
#[serde(from = "u8")] //~ custom_codec
enum Level {
    Low,
    High,
}

impl From<u8> for Level {
    fn from(number: u8) -> Self {
        if number == 1 { Self::Low } else { Self::High }
    }
}

fn main() {}
