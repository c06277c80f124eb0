use triggers_core::LookupParams;

macro_rules! params {
    ($ty:ty) => {
        #[derive(LookupParams)]
        struct Params {
            id: $ty,
        }
    };
}

params!(Option<i64>); //~ optional_param

fn main() {}
