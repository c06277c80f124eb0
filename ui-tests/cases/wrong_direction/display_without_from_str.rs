use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    #[manifest(display)]
    cause: std::io::ErrorKind, //~ wrong_direction
}

fn main() {}
