use triggers_core::LookupResult;

macro_rules! outcome {
    ($ty:ty) => {
        #[derive(LookupResult)]
        struct Outcome {
            #[serde(skip_serializing_if = "is_zero")] //~ omit_without_option
            count: $ty,
        }
    };
}

outcome!(i64);

fn main() {}
