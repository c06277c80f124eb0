use triggers_core::{LookupParams, LookupResult, LookupScalar};

#[derive(LookupScalar)]
struct Id {
    value: String,
}

#[derive(LookupParams)]
struct Params(Id);

#[derive(LookupResult)]
struct Outcome {
    id: Id,
}

fn main() {
    let _ = Params::from_request(b"");
    let _ = Params::FIELDS;
    let _ = Outcome::FIELDS;
}
