use triggers_core::LookupScalar;

#[derive(LookupScalar)]
struct Mail(String); //~ ambiguous_scalar

impl std::str::FromStr for Mail {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        if text.contains('@') { Ok(Self(text.to_owned())) } else { Err(()) }
    }
}

fn main() {}
