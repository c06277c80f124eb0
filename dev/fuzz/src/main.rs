//! Fuzz targets for all that reads outside bytes. `scripts/fuzz` builds this with libFuzzer; built
//! plainly, it runs `FUZZ_TARGET` on the files that it is given.

#![cfg_attr(fuzzing, no_main)]

mod cost;
mod targets;

// A macro crate exports nothing but macros, so its modules are compiled in here.
#[path = "../../../triggers-derive/src/check/mod.rs"]
mod check;
#[path = "../../../triggers-derive/src/expand/mod.rs"]
mod expand;
#[path = "../../../triggers-derive/src/model.rs"]
mod model;
#[path = "../../../triggers-derive/src/parse/mod.rs"]
mod parse;
#[path = "../../../triggers-derive/src/refusal.rs"]
mod refusal;
#[path = "../../../triggers-derive/src/spelling.rs"]
mod spelling;
#[path = "../../../triggers-derive/src/wire_names.rs"]
mod wire_names;

use std::sync::LazyLock;

static TARGET: LazyLock<fn(&[u8])> = LazyLock::new(|| {
    let name = std::env::var("FUZZ_TARGET").unwrap_or_default();
    targets::ALL.iter().find(|(known, _)| *known == name).expect("FUZZ_TARGET names a target").1
});

#[cfg(fuzzing)]
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| TARGET(bytes));

#[cfg(not(fuzzing))]
fn main() {
    std::env::args().skip(1).for_each(|path| TARGET(&std::fs::read(path).unwrap()));
}
