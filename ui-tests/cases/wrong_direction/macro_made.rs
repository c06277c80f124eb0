use triggers_core::LookupParams;

macro_rules! params {
    ($ty:ty) => {
        #[derive(LookupParams)]
        struct Params {
            name: $ty,
        }
    };
}

params!(&'static str); //~ wrong_direction

fn main() {}
