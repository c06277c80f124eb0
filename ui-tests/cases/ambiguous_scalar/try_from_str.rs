use triggers_core::LookupScalar;

#[derive(LookupScalar)]
struct Mail(String); //~ ambiguous_scalar

impl TryFrom<&str> for Mail {
    type Error = ();

    fn try_from(text: &str) -> Result<Self, ()> {
        if text.contains('@') { Ok(Self(text.to_owned())) } else { Err(()) }
    }
}

fn main() {}
