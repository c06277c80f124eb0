//! What a replica's process runs. It takes orders on its standard input, and reports on its
//! standard output, a line at a time.

use std::io::{self, Write};
use std::num::NonZero;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};
use std::{panic, process, thread};

use anyhow::Result;
use tokio::sync::oneshot;
use tokio::time::sleep;
use tower::limit::ConcurrencyLimitLayer;
use triggers_core::service::{Readiness, ServeError};
use triggers_core::{Answer, LookupParams, LookupResult, ServeOptions, Service};

use crate::accounts;

pub const SERVICE: &str = "faults";

/// Every replica serves this lookup. Each also has three of its own, named by [`own`].
pub const SHARED: &str = "work";

/// A dead link is noticed after three of these, which is within the longer stalls.
pub const PING_INTERVAL: Duration = Duration::from_secs(1);

/// How many of the handlers that hang may run at once.
const PERMITS: usize = 4;

static IS_LOG_FAILING: AtomicBool = AtomicBool::new(false);

#[derive(Clone, Copy, Default, LookupParams)]
#[manifest(callable)]
pub struct Job {
    pub id: usize,
    pub millis: u64,
    pub should_fail: bool,
}

#[derive(LookupResult)]
#[manifest(callable)]
pub struct Done {
    pub id: usize,
}

/// The name of a replica's `work`, `hang` or `block` lookup, which no other replica serves.
pub fn own(lookup: &str, replica: usize) -> String {
    format!("{lookup}-{replica}")
}

pub async fn run(index: usize, url: &str, login: &Path) -> Result<()> {
    tracing_subscriber::fmt().with_writer(|| Log).init();
    let report_panic = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if panic.payload_as_str() != Some(Log::FAILURE) {
            report_panic(panic);
        }
    }));
    let shutdown = take_orders();

    let service = Service::builder(SERVICE)
        .lookup(own("hang", index), work)
        .lookup_blocking(own("block", index), (), block)
        .layer(ConcurrencyLimitLayer::new(PERMITS))
        .lookup(own(SHARED, index), work)
        .lookup(SHARED, work)
        .build()?;
    // As under a supervisor, a replica that cannot start tries again.
    let running = loop {
        let options = accounts::options(login).await?.ping_interval(PING_INTERVAL);
        let options =
            ServeOptions::from(options).max_bytes(const { NonZero::new(4 << 20).unwrap() });
        match service.serve_with(url, options).await {
            Ok(running) => break running,
            Err(_) => sleep(Duration::from_millis(200)).await,
        }
    };
    tokio::spawn(report_readiness(running.readiness()));

    tokio::select! {
        end = running.closed() => println!("broke it ended by itself, with {end:?}"),
        _ = shutdown => {
            let start = Instant::now();
            let result = running.shutdown().await;
            let millis = start.elapsed().as_millis();
            match result {
                Ok(()) => println!("ended {millis}"),
                Err(ServeError::Unfinished { unanswered, .. }) => {
                    println!("ended {millis} {unanswered}");
                }
                Err(error) => println!("broke its shutdown failed: {error}"),
            }
        }
    }
    // The runtime would wait for the handlers that hang.
    process::exit(0)
}

async fn work(job: Job) -> Answer<Done> {
    println!("ran {}", job.id);
    sleep(Duration::from_millis(job.millis)).await;
    if job.should_fail { Err("it was told to fail".into()) } else { Ok(Some(Done { id: job.id })) }
}

fn block((): (), job: Job) -> Answer<Done> {
    static RUNNING: AtomicUsize = AtomicUsize::new(0);
    println!("ran {}", job.id);
    if RUNNING.fetch_add(1, Ordering::SeqCst) >= PERMITS {
        println!("broke more blocking handlers ran at once than their layer allows");
    }
    thread::sleep(Duration::from_millis(job.millis));
    RUNNING.fetch_sub(1, Ordering::SeqCst);
    Ok(Some(Done { id: job.id }))
}

/// Gives the order to shut down.
fn take_orders() -> oneshot::Receiver<()> {
    let (shutdown, ordered) = oneshot::channel();
    thread::spawn(move || {
        let mut shutdown = Some(shutdown);
        for order in io::stdin().lines().map_while(Result::ok) {
            match &*order {
                "fail the log" => IS_LOG_FAILING.store(true, Ordering::Relaxed),
                "mend the log" => IS_LOG_FAILING.store(false, Ordering::Relaxed),
                "shut down" => drop(shutdown.take()),
                _ => panic!("unknown order {order:?}"),
            }
        }
        // The test has ended.
        process::exit(1);
    });
    ordered
}

async fn report_readiness(readiness: Readiness) {
    loop {
        if readiness.ready().await {
            println!("ready true");
            readiness.not_ready().await;
        }
        println!("ready false");
        sleep(Duration::from_millis(10)).await;
    }
}

/// It panics while it fails, as `tracing_subscriber::fmt` does when it cannot write.
struct Log;

impl Log {
    const FAILURE: &str = "the log's disk is full";
}

impl Write for Log {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if IS_LOG_FAILING.load(Ordering::Relaxed) {
            panic::panic_any(Self::FAILURE);
        }
        io::stderr().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
