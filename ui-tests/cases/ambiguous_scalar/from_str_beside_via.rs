use triggers_core::LookupScalar;

#[derive(LookupScalar)]
#[manifest(via = triggers_core::via::Secret)]
struct Key(secrecy::SecretString); //~ ambiguous_scalar

impl std::str::FromStr for Key {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        if text.len() == 32 { Ok(Self(text.into())) } else { Err(()) }
    }
}

fn main() {}
