//! Tells the program what happens to its connections: in the log, and through its event callback.

use std::panic::AssertUnwindSafe;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use async_nats::{Event, ServerAddr};
use futures_util::FutureExt;
use tokio::sync::mpsc;

use super::log::Log;
use super::options::EventCallback;
use crate::nats::allowance::Allowance;
use crate::nats::contain::lock;

/// How many events async-nats queues, after which it drops them. We queue as many for a callback.
pub(crate) const QUEUED_EVENTS: usize = 128;

#[derive(Clone)]
pub(super) struct Events {
    pub(super) log: Log,
    allowance: Arc<Mutex<Allowance>>,
    callback: Option<mpsc::Sender<Event>>,
}

impl Events {
    /// Call this on the program's runtime, where its callback will then run.
    pub(super) fn new(callback: Option<EventCallback>) -> Self {
        Self { log: Log::new(), allowance: Arc::default(), callback: callback.map(forward_to) }
    }

    /// Logs an event, and passes it on.
    pub(super) fn report(&self, address: &ServerAddr, event: Event) {
        let servers = address.as_url_str().to_owned();
        match &event {
            Event::Connected => {
                self.log.write(move || tracing::info!(servers, "connected to NATS"))
            }
            Event::Disconnected => self.log.write(move || {
                tracing::warn!(servers, "disconnected from NATS; reconnecting");
            }),
            Event::LameDuckMode => self.log.write(move || {
                tracing::info!(servers, "the NATS server is about to stop; moving to another");
            }),
            other => {
                let allowed = lock(&self.allowance).spend(Instant::now());
                if let Some(skipped) = allowed {
                    let (text, suppressed) = (other.to_string(), (skipped > 0).then_some(skipped));
                    self.log.write(move || tracing::warn!(servers, suppressed, "NATS {text}"));
                }
            }
        }
        self.pass_on(event);
    }

    pub(super) fn pass_on(&self, event: Event) {
        if let Some(callback) = &self.callback {
            let _callback_is_behind = callback.try_send(event);
        }
    }
}

/// The callback gets a task of its own, so that a slow one does not keep events from us. To it, all
/// our connections are one, which is `Closed` only when the last has gone.
fn forward_to(callback: EventCallback) -> mpsc::Sender<Event> {
    let (sender, mut events) = mpsc::channel(QUEUED_EVENTS);
    tokio::spawn(async move {
        while let Some(event) = events.recv().await {
            let _panicked = AssertUnwindSafe(async { callback(event).await }).catch_unwind().await;
        }
        callback(Event::Closed).await;
    });
    sender
}
