use triggers_core::LookupParams;

type MaybeId = Option<i64>;

#[derive(LookupParams)]
struct Params {
    id: MaybeId, //~ optional_param
}

fn main() {}
