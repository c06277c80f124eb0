//! The ways in which the connection's thread reaches the program, none of which waits for it.

use tokio::runtime::Handle;
use tokio::sync::mpsc;

use crate::nats::Log;

#[derive(Clone)]
pub(super) struct Program {
    /// The runtime that called `serve`.
    pub(super) runtime: Handle,
    pub(super) log: Log,
    counts: mpsc::UnboundedSender<Box<dyn FnOnce() + Send>>,
}

impl Program {
    pub(super) fn current(log: Log) -> Self {
        let (counts, mut to_count) = mpsc::unbounded_channel::<Box<dyn FnOnce() + Send>>();
        tokio::spawn(async move {
            while let Some(count) = to_count.recv().await {
                count();
            }
        });
        Self { runtime: Handle::current(), log, counts }
    }

    /// Has `count`, which calls the recorder, run on the program's runtime.
    pub(super) fn count(&self, count: impl FnOnce() + Send + 'static) {
        let _runtime_has_gone = self.counts.send(Box::new(count));
    }

    /// A runtime drops its tasks when it shuts down, and that is the only sign that it gives.
    pub(super) async fn has_gone(&self) {
        self.counts.closed().await;
    }
}
