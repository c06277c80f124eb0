use triggers_core::LookupScalar;

#[derive(LookupScalar)]
#[manifest(via = triggers_core::via::UnixMillis)]
struct Cause(std::io::ErrorKind); //~ wrong_direction

fn main() {}
