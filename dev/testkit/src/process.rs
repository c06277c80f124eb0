//! A child process that ends with its owner.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;

pub struct Process(Child);

impl Process {
    pub fn spawn(command: &mut Command) -> Self {
        Self(command.spawn().unwrap_or_else(|error| panic!("{command:?}: {error}")))
    }

    /// Starts a responder, and waits for the line with which it says that it is serving.
    pub fn serving(command: &mut Command, url: &str) -> Self {
        let mut process = Self::spawn(
            command.args(["--serve", url]).stdout(Stdio::piped()).stderr(Stdio::null()),
        );
        let mut line = String::new();
        BufReader::new(process.0.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        assert!(line.starts_with("serving"), "{command:?} did not start");
        process
    }

    pub fn id(&self) -> u32 {
        self.0.id()
    }

    pub fn has_ended(&mut self) -> bool {
        self.0.try_wait().unwrap().is_some()
    }

    /// Sends a signal, such as `TERM`.
    pub fn signal(&self, name: &str) {
        crate::stdout(Command::new("sh").args([
            "-c",
            r#"kill -s "$0" "$1""#,
            name,
            &self.id().to_string(),
        ]));
    }

    pub fn stop_with(mut self, signal: &str) -> ExitStatus {
        self.signal(signal);
        self.0.wait().unwrap()
    }

    /// User and system time of all its threads, past and present. Linux only.
    pub fn cpu_time(&self) -> Duration {
        let stat = fs::read_to_string(format!("/proc/{}/stat", self.id())).unwrap();
        let after_name = stat.rsplit_once(')').unwrap().1.split_whitespace();
        let ticks: u64 =
            after_name.skip(11).take(2).map(|ticks| ticks.parse::<u64>().unwrap()).sum();
        Duration::from_millis(ticks * 10)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _already_ended = self.0.kill();
        let _reaped = self.0.wait();
    }
}

/// A process's resident memory now. Linux only.
pub fn resident_kib(id: u32) -> u64 {
    status_kib(id, "VmRSS:")
}

/// The most resident memory that a process has had. Linux only.
pub fn peak_kib(id: u32) -> u64 {
    status_kib(id, "VmHWM:")
}

fn status_kib(id: u32, key: &str) -> u64 {
    let status = fs::read_to_string(format!("/proc/{id}/status")).unwrap();
    status.split_once(key).unwrap().1.split_whitespace().next().unwrap().parse().unwrap()
}
