use triggers_core::LookupParams;

type MaybeId = Option<i64>;

#[derive(LookupParams)]
struct Params {
    id: MaybeId,
}

fn main() {}
