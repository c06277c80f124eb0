use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    #[cfg(any())]
    is_active: bool,
}

fn main() {}
