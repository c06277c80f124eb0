//! Real parts for tests and benchmarks. Whatever is missing is fetched by `scripts/tool`, and a
//! part that cannot be had fails the test.

pub mod jwt;
mod log;
mod peer;
mod process;
mod relay;
mod server;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

pub use log::Log;
pub use peer::{Peer, benchmark, example, go_program, loyalty, triggers};
pub use process::{Process, peak_kib, resident_kib};
pub use relay::Relay;
pub use server::{Server, free_port, request};

pub fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("this package is dev/testkit")
}

/// The standard output of a command that must succeed.
pub fn stdout(command: &mut Command) -> String {
    let output = command
        .stderr(Stdio::piped())
        .output()
        .unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(
        output.status.success(),
        "{command:?} failed:\n{}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

/// The path of a tool, by the name that `scripts/tool` has for it.
pub fn tool(name: &str) -> PathBuf {
    stdout(Command::new(workspace().join("scripts/tool")).arg(name)).trim_end().into()
}

/// Waits for `condition`, for long enough that only a fault runs out of time.
pub async fn eventually(what: &str, mut condition: impl AsyncFnMut() -> bool) {
    let start = Instant::now();
    while !condition().await {
        assert!(start.elapsed() < Duration::from_secs(30), "gave up waiting until {what}");
        tokio::time::sleep(Duration::from_millis(5)).await;
    }
}
