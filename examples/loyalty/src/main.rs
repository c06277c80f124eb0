//! Serves the lookups until SIGTERM or SIGINT, with `/metrics` and `/ready` over HTTP.

use std::time::Duration;

use anyhow::{Result, bail};
use axum::Router;
use axum::http::StatusCode;
use axum::routing::get;
use loyalty::api::LoyaltyService;
use metrics_exporter_prometheus::{PrometheusBuilder, PrometheusHandle};
use redb::Database;
use tokio::net::TcpListener;
use tokio::signal::unix::{SignalKind, signal};
use triggers_core::service::Readiness;

/// A request is allocated on one thread and freed on another, which mimalloc does for less CPU.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// In seconds. An engine gives up at 0.2, and the service at 1.
const BUCKETS: [f64; 8] = [0.001, 0.005, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0];

#[tokio::main]
async fn main() -> Result<()> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    match args.as_slice() {
        [command] if command == "manifest" => println!("{}", LoyaltyService::manifest()?),
        [command, url, file, address] if command == "serve" => serve(url, file, address).await?,
        _ => bail!("usage: loyalty manifest | loyalty serve NATS_URL DATABASE_FILE HTTP_ADDRESS"),
    }
    Ok(())
}

async fn serve(url: &str, file: &str, address: &str) -> Result<()> {
    // Callers get a fixed text, so the log is the only place that shows an error's cause.
    tracing_subscriber::fmt::init();
    let metrics = install_recorder()?;
    // Before serving, so that no signal can end the process while it holds requests.
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    let listener = TcpListener::bind(address).await?;

    let running = loyalty::service(Database::create(file)?)?.serve(url).await?;
    tokio::spawn(axum::serve(listener, endpoints(metrics, running.readiness())).into_future());
    tokio::select! {
        end = running.closed() => return Ok(end?),
        _ = terminate.recv() => {}
        _ = interrupt.recv() => {}
    }
    Ok(running.shutdown().await?)
}

fn install_recorder() -> Result<PrometheusHandle> {
    let metrics = PrometheusBuilder::new().set_buckets(&BUCKETS)?.install_recorder()?;
    // The recorder keeps every duration until its upkeep runs, or until it is scraped.
    let recorder = metrics.clone();
    tokio::spawn(async move {
        loop {
            tokio::time::sleep(Duration::from_secs(1)).await;
            recorder.run_upkeep();
        }
    });
    Ok(metrics)
}

fn endpoints(metrics: PrometheusHandle, readiness: Readiness) -> Router {
    let ready = move || async move {
        if readiness.is_ready() { StatusCode::OK } else { StatusCode::SERVICE_UNAVAILABLE }
    };
    Router::new()
        .route("/metrics", get(move || async move { metrics.render() }))
        .route("/ready", get(ready))
}
