use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    //~ empty_result
    #[cfg(any())]
    is_active: bool,
}

fn main() {}
