//! The NATS responder.
//!
//! The connection runs on a thread of its own, so that it keeps reading, shedding and answering
//! pings however busy the program's runtime is. Where a handler runs depends on what it does:
//!
//! - One that answers at once runs on that thread, with no task, timer or hand-over.
//! - One that waits becomes a task on the program's runtime at its first wait.
//! - One that computes or blocks runs on the runtime's blocking pool. [`route`] learns which do,
//!   and [`relay`] covers for the one that does so unannounced.

mod error;
mod job;
mod outbox;
mod pump;
mod relay;
mod route;
mod state;
mod subscribe;

use std::sync::Arc;

pub use error::ServeError;
use tokio::runtime::Handle;
use tokio::sync::{mpsc, oneshot, watch};

use self::pump::Pump;
use self::state::Event;
use super::lookup::Lookup;
use crate::nats::ConnectOptions;

#[derive(Clone, Copy, Debug)]
pub(super) struct Bounds {
    pub(super) requests: usize,
    pub(super) bytes: usize,
    pub(super) threads_per_lookup: usize,
}

pub(super) struct Setup {
    pub(super) service: String,
    pub(super) lookups: Arc<[Arc<Lookup>]>,
    pub(super) servers: String,
    pub(super) connect: ConnectOptions,
    pub(super) bounds: Bounds,
    /// The program's runtime.
    pub(super) handlers: Handle,
}

type End = Option<Result<(), ServeError>>;

/// Stops a responder, at the latest when dropped.
#[derive(Debug)]
pub(super) struct Control {
    events: mpsc::UnboundedSender<Event>,
    end: watch::Receiver<End>,
}

impl Control {
    pub(super) fn stop(&self) {
        let _already_ended = self.events.send(Event::Stop);
    }

    pub(super) async fn ended(&self) -> Result<(), ServeError> {
        let mut end = self.end.clone();
        end.wait_for(Option::is_some)
            .await
            .ok()
            .and_then(|end| end.clone())
            .unwrap_or(Err(ServeError::Crashed))
    }
}

impl Drop for Control {
    fn drop(&mut self) {
        self.stop();
    }
}

pub(super) async fn start(setup: Setup) -> Result<Control, ServeError> {
    let (ready, started) = oneshot::channel();
    let connect = move || {
        let (end, ended) = watch::channel(None);
        let (result, pump) = match Pump::connect(setup, end) {
            Ok(pump) => (Ok(Control { events: pump.state.events(), end: ended }), Some(pump)),
            Err(error) => (Err(error), None),
        };
        // If `serve` was cancelled, this drops the control, which stops the pump.
        let _ = ready.send(result);
        pump
    };
    relay::start(connect).map_err(ServeError::resources)?;
    started.await.unwrap_or(Err(ServeError::Crashed))
}
