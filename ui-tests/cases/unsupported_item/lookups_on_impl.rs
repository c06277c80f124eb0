use triggers_core::lookups;

struct Accounts;

#[lookups(service = "wallet")] //~ unsupported_item
impl Accounts {}

fn main() {}
