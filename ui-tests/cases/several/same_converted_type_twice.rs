use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    #[manifest(display)]
    first: std::io::ErrorKind, //~ wrong_direction
    #[manifest(display)]
    second: std::io::ErrorKind, //~ wrong_direction
}

fn main() {}
