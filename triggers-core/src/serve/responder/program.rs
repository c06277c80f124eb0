//! The ways in which the connection's thread reaches the program, none of which waits for it.

use tokio::sync::mpsc;
use tokio::task::coop;

use super::task::Task;
use crate::nats::Log;

#[derive(Clone)]
pub(super) struct Program {
    pub(super) log: Log,
    tasks: mpsc::UnboundedSender<Vec<Task>>,
    counts: mpsc::UnboundedSender<Box<dyn FnOnce() + Send>>,
}

impl Program {
    /// Call this on the program's runtime.
    pub(super) fn current(log: Log) -> Self {
        let (tasks, mut to_spawn) = mpsc::unbounded_channel::<Vec<Task>>();
        // If it yielded, it could be left waiting behind a handler that blocks.
        tokio::spawn(coop::unconstrained(async move {
            while let Some(tasks) = to_spawn.recv().await {
                tasks.into_iter().for_each(|task| drop(tokio::spawn(task.run())));
            }
        }));
        let (counts, mut to_count) = mpsc::unbounded_channel::<Box<dyn FnOnce() + Send>>();
        tokio::spawn(async move {
            while let Some(count) = to_count.recv().await {
                count();
            }
        });
        Self { log, tasks, counts }
    }

    /// Has each become an ordinary task of the program's runtime. They are spawned from inside it,
    /// which wakes a thread once for them all, and allocates each where it is likely to be freed.
    pub(super) fn spawn(&self, tasks: Vec<Task>) {
        let _runtime_has_gone = self.tasks.send(tasks);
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
