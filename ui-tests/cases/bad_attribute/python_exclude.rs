use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    is_active: bool,
    #[manifest(exclude)] //~ bad_attribute
    cache: Vec<u8>,
}

fn main() {}
