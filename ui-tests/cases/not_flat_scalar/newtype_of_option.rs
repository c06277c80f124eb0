use triggers_core::LookupScalar;

#[derive(LookupScalar)]
struct Site(Option<String>);

fn main() {}
