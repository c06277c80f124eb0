use triggers_core::LookupScalar;

#[derive(LookupScalar)]
struct Percent(u8); //~ ambiguous_scalar

impl TryFrom<i64> for Percent {
    type Error = ();

    fn try_from(number: i64) -> Result<Self, ()> {
        if number <= 100 { number.try_into().map(Self).or(Err(())) } else { Err(()) }
    }
}

fn main() {}
