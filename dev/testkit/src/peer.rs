//! The example services, in each language.

use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use serde_json::Value;

use crate::{go_in, stdout, tool, workspace};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Peer {
    Rust,
    Go,
    Python,
}

impl Peer {
    pub const ALL: [Self; 3] = [Self::Rust, Self::Go, Self::Python];

    /// The command for `presence` or `conformance`, which takes `--manifest` or `--serve URL`.
    pub fn command(self, service: &str) -> Command {
        static GO_PEER: LazyLock<PathBuf> =
            LazyLock::new(|| go_program("examples/peers/go/cmd/peer"));
        let mut command = match self {
            Self::Rust => return Command::new(example(service)),
            Self::Go => Command::new(&*GO_PEER),
            Self::Python => Command::new(tool("python")),
        };
        if self == Self::Python {
            command.arg(workspace().join("examples/peers/python/peer.py"));
        }
        command.arg(service);
        command
    }
}

/// Builds a Rust example, optimised if this program is.
pub fn example(name: &str) -> PathBuf {
    build(["--example", name], "--package=examples")
}

/// Builds the `triggers` command, optimised if this program is.
pub fn triggers() -> PathBuf {
    build(["--bin", "triggers"], "--package=triggers-cli")
}

/// Builds the `loyalty` service, optimised if this program is.
pub fn loyalty() -> PathBuf {
    build(["--bin", "loyalty"], "--package=loyalty")
}

/// Builds one of the benchmarks' programs, optimised if this program is.
pub fn benchmark(name: &str) -> PathBuf {
    build(["--bin", name], "--package=benchmarks")
}

fn build([kind, name]: [&str; 2], package: &str) -> PathBuf {
    let mut cargo = Command::new(env!("CARGO"));
    if cfg!(debug_assertions) {
        // This is what a test run has built. `cargo build` would leave out the features that
        // dev-dependencies add, and so build many crates again.
        cargo.args(["test", "--no-run", "--workspace", "--all-features"]);
    } else {
        cargo.args(["build", "--release", package, kind, name]);
    }
    cargo.arg("--message-format=json-render-diagnostics").current_dir(workspace());
    // cargo sets these for a test, and some build scripts would run again because of them.
    for (name, _) in std::env::vars()
        .filter(|(name, _)| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_"))
    {
        cargo.env_remove(name);
    }
    let messages = stdout(&mut cargo);
    let messages = messages.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let mut built =
        messages.filter(|it| it["target"]["name"] == name && it["profile"]["test"] == false);
    built.find_map(|message| Some(message["executable"].as_str()?.into())).unwrap()
}

/// Builds the Go module in `folder`.
pub fn go_program(folder: &str) -> PathBuf {
    let binary = workspace().join("target/tools").join(folder.replace('/', "-"));
    stdout(go_in(workspace().join(folder)).args(["build", "-o"]).arg(&binary));
    binary
}
