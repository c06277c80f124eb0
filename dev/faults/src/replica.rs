//! A replica's process, as the test sees it.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, BufRead, BufReader, PipeWriter, Write};
use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{env, thread};

use anyhow::{Result, ensure};
use testkit::Process;

use crate::ledger::{SharedLedger, Shutdown};

/// A replica may hold 8 MiB of requests. The rest is for buffers, threads and the allocator. The
/// floods are larger than this.
const GROWTH_KIB: u64 = 32 * 1024;

pub struct Replica {
    process: Process,
    orders: PipeWriter,
    is_ready: Arc<AtomicBool>,
    reader: thread::JoinHandle<()>,
    first_resident_kib: Cell<Option<u64>>,
}

impl Replica {
    pub fn start(index: usize, url: &str, login: &Path, ledger: &SharedLedger) -> Result<Self> {
        let ((its_orders, orders), (reports, its_reports)) = (io::pipe()?, io::pipe()?);
        let log = File::options().append(true).create(true).open(login.with_extension("log"))?;
        let mut command = Command::new(env::current_exe()?);
        command.args(["replica", &index.to_string(), url]).arg(login);
        let process = Process::spawn(command.stdin(its_orders).stdout(its_reports).stderr(log));

        let (is_ready, life) = (Arc::<AtomicBool>::default(), ledger.lock().begin_life(index));
        let reader = thread::spawn({
            let (is_ready, ledger) = (Arc::clone(&is_ready), ledger.clone());
            move || {
                for report in BufReader::new(reports).lines().map_while(Result::ok) {
                    take_note(&report, life, &is_ready, &ledger);
                }
                is_ready.store(false, Ordering::Relaxed);
            }
        });
        Ok(Self { process, orders, is_ready, reader, first_resident_kib: Cell::new(None) })
    }

    pub fn is_ready(&self) -> bool {
        self.is_ready.load(Ordering::Relaxed)
    }

    /// It has ended, and all that it reported is in the ledger.
    pub fn has_ended(&self) -> bool {
        self.reader.is_finished()
    }

    pub fn order(&self, order: &str) {
        let _has_ended = writeln!(&self.orders, "{order}");
    }

    pub fn kill(&self) {
        self.process.signal("KILL");
    }

    /// The first call gives the size that later ones are held to.
    pub fn check_memory(&self) -> Result<()> {
        let first = self.first_resident_kib.get();
        let first = first.unwrap_or_else(|| testkit::resident_kib(self.process.id()));
        self.first_resident_kib.set(Some(first));
        let peak = testkit::peak_kib(self.process.id());
        ensure!(peak < first + GROWTH_KIB, "a replica grew from {first} KiB to {peak} KiB");
        Ok(())
    }
}

fn take_note(report: &str, life: usize, is_ready: &AtomicBool, ledger: &SharedLedger) {
    let number = |text: &str| text.parse::<usize>().expect("a replica reports numbers");
    match report.split_once(' ').expect("a report has a word and its details") {
        ("ready", state) => is_ready.store(state == "true", Ordering::Relaxed),
        ("ran", id) => ledger.lock().requests[number(id)].runs.push(life),
        ("ended", details) => {
            let mut numbers = details.split(' ').map(number);
            let took = Duration::from_millis(numbers.next().unwrap_or_default() as u64);
            ledger.lock().end_life(life, Shutdown { took, in_doubt: numbers.next() });
        }
        (_, complaint) => ledger.lock().complain(life, complaint),
    }
}
