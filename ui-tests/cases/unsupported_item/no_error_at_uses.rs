use triggers_core::{LookupParams, LookupResult, LookupScalar};

#[derive(LookupScalar)]
struct Id {
    //~ unsupported_item
    value: String,
    kind: u8,
}

#[derive(LookupParams)]
struct Params(Id); //~ unsupported_item

#[derive(LookupResult)]
struct Outcome {
    id: Id,
}

fn main() {
    let _ = Params::from_request(b"");
    let _ = Params::FIELDS;
    let _ = Outcome::FIELDS;
}
