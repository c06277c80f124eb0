//! Times cargo on a crate that a benchmark writes.

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;

use testkit::workspace;

/// Seconds on the clock, and of CPU.
#[derive(Clone, Copy)]
pub struct Cost {
    pub wall: f64,
    pub cpu: f64,
}

pub struct Project(PathBuf);

impl Project {
    pub fn new(name: &str, dependencies: &str) -> Self {
        let root = workspace().join("target/compile-bench").join(name);
        fs::create_dir_all(root.join("src")).unwrap();
        let package = "[package]\nname = 'bench'\nedition = '2024'\n[workspace]\n[dependencies]\n";
        fs::write(root.join("Cargo.toml"), format!("{package}{dependencies}")).unwrap();
        fs::copy(workspace().join("Cargo.lock"), root.join("Cargo.lock")).unwrap();
        Self(root)
    }

    /// Runs a command of cargo's, with this as the crate's source.
    pub fn compile(&self, command: &str, source: &str) -> Cost {
        fs::write(self.0.join("src/lib.rs"), format!("#![allow(unused)] {source}")).unwrap();
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(command.split(' ')).arg("--quiet").current_dir(&self.0);
        cargo.env("CARGO_INCREMENTAL", "0").env_remove("CARGO_TARGET_DIR");
        let (start, cpu_before) = (Instant::now(), cpu_of_children());
        assert!(cargo.status().unwrap().success());
        Cost { wall: start.elapsed().as_secs_f64(), cpu: cpu_of_children() - cpu_before }
    }
}

/// The user and system time of the child processes that have ended. Linux only.
fn cpu_of_children() -> f64 {
    let stat = fs::read_to_string("/proc/self/stat").unwrap();
    let after_name = stat.rsplit_once(')').unwrap().1.split_whitespace();
    after_name.skip(13).take(2).map(|ticks| ticks.parse::<f64>().unwrap() / 100.0).sum()
}

/// Prints a row for the round whose ratio of CPU time is the median. A round gives our cost, and
/// then theirs, so the sides take turns.
pub fn compare(name: &str, rounds: usize, round: impl Fn() -> [Cost; 2]) {
    let mut pairs: Vec<_> = (0..rounds).map(|_| round()).collect();
    pairs.sort_by(|a, b| (a[1].cpu / a[0].cpu).total_cmp(&(b[1].cpu / b[0].cpu)));
    let [ours, theirs] = pairs[rounds / 2];
    let (wall, cpu) = (theirs.wall / ours.wall, theirs.cpu / ours.cpu);
    println!(
        "| {name} | {:.2} s | {:.2} s | {wall:.2}x | {:.2} s | {:.2} s | {cpu:.2}x |",
        ours.wall, theirs.wall, ours.cpu, theirs.cpu
    );
}

/// The heading for the rows of [`compare`].
pub fn heading(title: &str, peer: &str) {
    crate::table(title, &["", "triggers", peer, "faster by", "our CPU", "their CPU", "faster by"]);
}
