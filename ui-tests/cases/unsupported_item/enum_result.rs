use triggers_core::LookupResult;

#[derive(LookupResult)]
enum Outcome {
    //~ unsupported_item
    Active,
    Idle,
}

fn main() {}
