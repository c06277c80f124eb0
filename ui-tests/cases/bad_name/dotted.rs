use triggers_core::Lookup;

const BALANCE: Lookup<(), ()> = Lookup::new("wallet.balance"); //~ bad_name

fn main() {}
