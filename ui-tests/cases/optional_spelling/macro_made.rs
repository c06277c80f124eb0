use triggers_core::LookupResult;

macro_rules! outcome {
    ($ty:ty) => {
        #[derive(LookupResult)]
        struct Outcome {
            #[manifest(required)] //~ optional_spelling
            site: $ty,
        }
    };
}

outcome!(Option<String>);

fn main() {}
