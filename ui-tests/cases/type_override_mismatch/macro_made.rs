use triggers_core::LookupResult;

macro_rules! outcome {
    ($ty:ty) => {
        #[derive(LookupResult)]
        struct Outcome {
            #[manifest(type = "double")]
            score: $ty,
        }
    };
}

outcome!(bool);

fn main() {}
