//! Writes log lines on another thread, so that a subscriber that blocks or panics holds up nothing.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::thread;

use tracing::dispatcher::{self, Dispatch};
use tracing::subscriber::NoSubscriber;

use crate::nats::contain::{contain, lock};

/// Lines that may wait for a subscriber that is stuck. Any more are dropped.
const QUEUED_LINES: usize = 1024;

#[derive(Clone)]
pub(crate) struct Log {
    /// A subscriber that is the default of one thread alone still gets our lines.
    subscriber: Option<Dispatch>,
    queue: Arc<Mutex<Queue>>,
}

#[derive(Default)]
struct Queue {
    lines: VecDeque<Box<dyn FnOnce() + Send>>,
    has_writer: bool,
}

impl Log {
    /// A log that leads to the calling thread's subscriber, or to one that is installed later.
    pub(crate) fn new() -> Self {
        let subscriber = Some(dispatcher::get_default(Dispatch::clone));
        let subscriber = subscriber.filter(|subscriber| !subscriber.is::<NoSubscriber>());
        Self { subscriber, queue: Arc::default() }
    }

    /// Has `line` called soon, after those before it. Lines are rare, so the thread that calls them
    /// lives only while there are any.
    pub(crate) fn write(&self, line: impl FnOnce() + Send + 'static) {
        let mut queue = lock(&self.queue);
        if queue.lines.len() < QUEUED_LINES {
            queue.lines.push_back(Box::new(line));
        }
        if !queue.has_writer {
            let (log, writer) = (self.clone(), thread::Builder::new().name("triggers-log".into()));
            queue.has_writer = writer.spawn(move || log.write_all()).is_ok();
        }
    }

    fn write_all(&self) {
        let _in_effect = self.subscriber.as_ref().map(dispatcher::set_default);
        while let Some(line) = self.next_line() {
            contain(line);
        }
    }

    fn next_line(&self) -> Option<Box<dyn FnOnce() + Send>> {
        let mut queue = lock(&self.queue);
        let line = queue.lines.pop_front();
        queue.has_writer = line.is_some();
        line
    }
}
