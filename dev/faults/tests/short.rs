//! The sequence that CI runs. `scripts/faults` runs long and random ones.

use std::process::Command;

#[test]
fn every_promise_holds_through_a_short_sequence_of_every_fault() {
    let output = Command::new(env!("CARGO_BIN_EXE_faults")).arg("short").output().unwrap();
    let text = [output.stdout, output.stderr].concat();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&text));
}
