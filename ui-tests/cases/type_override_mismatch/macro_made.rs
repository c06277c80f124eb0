use triggers_core::LookupResult;

macro_rules! outcome {
    ($ty:ty) => {
        #[derive(LookupResult)]
        struct Outcome {
            #[manifest(type = "double")] //~ type_override_mismatch
            score: $ty,
        }
    };
}

outcome!(bool);

fn main() {}
