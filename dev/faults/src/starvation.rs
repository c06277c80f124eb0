//! Notices when the machine is too busy to keep time, so that lateness is not taken for a fault.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

const TICK: Duration = Duration::from_millis(25);

/// The shortest margin that a promise leaves is most of a second.
const TOO_LATE: Duration = Duration::from_millis(300);

pub struct Starvation(Arc<AtomicBool>);

impl Starvation {
    pub fn watch() -> Self {
        let was_late = Arc::new(AtomicBool::new(false));
        let watch = Self(Arc::clone(&was_late));
        tokio::spawn(async move {
            loop {
                let start = Instant::now();
                tokio::time::sleep(TICK).await;
                was_late.fetch_or(start.elapsed() > TOO_LATE, Ordering::Relaxed);
            }
        });
        watch
    }

    /// Whether this process was starved since the last time that it was asked.
    pub fn take(&self) -> bool {
        self.0.swap(false, Ordering::Relaxed)
    }
}
