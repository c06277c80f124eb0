use triggers_core::LookupParams;

macro_rules! params {
    ($field:ident: $ty:ty) => {
        #[derive(LookupParams)]
        struct Params {
            $field: $ty,
        }
    };
}

params!(tags: Vec<String>); //~ not_flat_scalar

fn main() {}
