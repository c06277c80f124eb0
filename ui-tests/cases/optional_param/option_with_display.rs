use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    #[manifest(display)]
    id: Option<uuid::Uuid>, //~ optional_param
}

fn main() {}
