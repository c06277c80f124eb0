//! Waits for what must happen.

use std::time::Duration;

use anyhow::{Context, Result};
use tokio::time::{sleep, timeout};

/// Long enough that only a fault runs out of it.
const PATIENCE: Duration = Duration::from_secs(45);

pub async fn until(what: &str, mut condition: impl AsyncFnMut() -> bool) -> Result<()> {
    let waiting = async {
        while !condition().await {
            sleep(Duration::from_millis(50)).await;
        }
    };
    timeout(PATIENCE, waiting).await.ok().with_context(|| format!("gave up waiting until {what}"))
}
