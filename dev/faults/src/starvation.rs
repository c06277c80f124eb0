//! Notices when the machine is too busy to keep time, so that lateness is not taken for a fault.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{fs, mem, thread};

const TICK: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Starvation {
    #[default]
    None,
    /// Some thread waited half a tick for a CPU, so a call may miss its second.
    Slow,
    /// Nothing ran for a whole second, so even pings and grace periods may be missed.
    Halted,
}

pub struct Monitor(Arc<Mutex<Starvation>>);

impl Monitor {
    /// Watches this process and its children. Linux only.
    pub fn start() -> Self {
        let worst = Arc::new(Mutex::new(Starvation::None));
        let monitor = Self(Arc::clone(&worst));
        thread::spawn(move || {
            let (mut before, mut last_look) = (waits(), Instant::now());
            loop {
                thread::sleep(TICK);
                let (now, time) = (waits(), Instant::now());
                let lateness = (time - last_look).saturating_sub(TICK);
                let growth = |(thread, wait): (_, &Duration)| {
                    wait.saturating_sub(before.get(thread).copied().unwrap_or_default())
                };
                let longest_wait = now.iter().map(growth).fold(lateness, Duration::max);
                let seen = if lateness > Duration::from_secs(1) {
                    Starvation::Halted
                } else if longest_wait > TICK / 2 {
                    Starvation::Slow
                } else {
                    Starvation::None
                };
                let mut worst = worst.lock().unwrap();
                (*worst, before, last_look) = (seen.max(*worst), now, time);
            }
        });
        monitor
    }

    /// The worst that has been seen since the last time that this was asked.
    pub async fn take(&self) -> Starvation {
        // The look that covers the last moments is still to come.
        tokio::time::sleep(TICK).await;
        mem::take(&mut self.0.lock().unwrap())
    }
}

/// How long each thread has waited for a CPU in its life. Threads may end while they are read.
fn waits() -> HashMap<PathBuf, Duration> {
    let threads_of = |process: &str| {
        let threads = fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten();
        threads.flatten().map(|thread| thread.path())
    };
    let wait_of = |thread: PathBuf| {
        let stat = fs::read_to_string(thread.join("schedstat")).ok()?;
        Some((thread, Duration::from_nanos(stat.split(' ').nth(1)?.parse().ok()?)))
    };
    // The main thread starts them all.
    let children = fs::read_to_string(format!("/proc/self/task/{}/children", std::process::id()));
    let children = children.unwrap_or_default();
    let processes = children.split_whitespace().chain(["self"]);
    processes.flat_map(threads_of).filter_map(wait_of).collect()
}
