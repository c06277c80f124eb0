use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    #[manifest(via = triggers_core::via::UnixMillis)]
    cause: std::io::ErrorKind, //~ wrong_direction
}

fn main() {}
