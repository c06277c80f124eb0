use triggers_core::LookupParams;

macro_rules! params {
    ($name:literal) => {
        #[derive(LookupParams)]
        struct Params {
            #[manifest(rename = $name)] //~ wire_name_case
            id: String,
        }
    };
}

params!("Id");

fn main() {}
