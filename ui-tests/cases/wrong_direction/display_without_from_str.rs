use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    #[manifest(display)]
    cause: std::io::ErrorKind,
}

fn main() {}
