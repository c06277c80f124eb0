use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    cause: std::io::ErrorKind,
}

fn main() {}
