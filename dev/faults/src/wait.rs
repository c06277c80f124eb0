//! Waits for what must happen.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

/// Long enough that only a fault runs out of it.
const PATIENCE: Duration = Duration::from_secs(30);

pub async fn until(what: &str, mut condition: impl AsyncFnMut() -> bool) -> Result<()> {
    let start = Instant::now();
    while !condition().await {
        ensure!(start.elapsed() < PATIENCE, "gave up waiting until {what}");
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
    Ok(())
}
