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

/// cargo, for a package that a test has written in `folder`. All such packages share one target
/// folder and one profile, so their dependencies are built once.
pub fn cargo_in(folder: impl AsRef<Path>) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(folder).env("CARGO_TARGET_DIR", workspace().join("target/nested"));
    cargo.env("CARGO_INCREMENTAL", "0").env("CARGO_PROFILE_DEV_DEBUG", "false");
    cargo
}

/// Go, with the flags that `scripts/tool` gives it, so that the standard library is built once.
pub fn go_in(folder: impl AsRef<Path>) -> Command {
    let mut go = Command::new(tool("go"));
    let flags = "-buildvcs=false -trimpath -gcflags=all=-dwarf=false -ldflags=-w";
    go.current_dir(folder).env("CGO_ENABLED", "0").env("GOFLAGS", flags);
    go
}

/// Waits for `condition`, for long enough that only a fault runs out of time.
pub async fn eventually(what: &str, mut condition: impl AsyncFnMut() -> bool) {
    let start = Instant::now();
    while !condition().await {
        assert!(start.elapsed() < Duration::from_secs(30), "gave up waiting until {what}");
        tokio::time::sleep(Duration::from_millis(5)).await;
    }
}
