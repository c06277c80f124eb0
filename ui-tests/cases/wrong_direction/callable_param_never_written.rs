use triggers_core::LookupParams;

#[derive(LookupParams)]
#[manifest(callable)]
struct Params {
    #[serde(skip_serializing)] //~ wrong_direction
    pin: String,
}

fn main() {}
