//! The NATS responder.
//!
//! The connection has a [`thread`] of its own, which only moves bytes. It runs no handler, recorder
//! or subscriber, so it goes on reading, shedding load, answering pings and meeting deadlines,
//! whatever the program does. Each request that it admits becomes one [`task`] on the program's
//! runtime.
//!
//! [`supervisor`] owns the connections, each of which is a [`session`]. [`dispatch`] takes a
//! request through [`admission`] and [`deadlines`] to an [`outbox`], and the [`ledger`] remembers
//! it until the server has confirmed its reply.

mod admission;
mod deadlines;
mod dispatch;
mod error;
mod ledger;
mod outbox;
mod program;
mod receipts;
mod refusals;
mod session;
mod supervisor;
mod task;
mod thread;

pub(super) use admission::Load;
pub use error::ServeError;
use tokio::sync::{oneshot, watch};

use self::program::Program;
use self::supervisor::Signals;
use super::Service;
use crate::nats::Connector;
use crate::nats::contain::contain;

/// Stops a responder, at the latest when it is dropped.
#[derive(Debug)]
pub(super) struct Control {
    stop: watch::Sender<()>,
    /// It has changed, or is closed, as soon as `stop` is used or dropped.
    pub(super) asked_to_stop: watch::Receiver<()>,
    pub(super) is_ready: watch::Receiver<bool>,
    end: watch::Receiver<Option<Result<(), ServeError>>>,
}

impl Control {
    pub(super) fn stop(&self) {
        self.stop.send_replace(());
    }

    pub(super) async fn ended(&self) -> Result<(), ServeError> {
        match self.end.clone().wait_for(Option::is_some).await.as_deref() {
            Ok(Some(result)) => result.clone(),
            _ => Err(ServeError::Crashed),
        }
    }
}

/// Call this on the program's runtime. It returns once the server has every subscription.
pub(super) async fn start(
    service: Service,
    connector: Connector,
    bound: Load,
) -> Result<Control, ServeError> {
    let (stop, asked_to_stop) = watch::channel(());
    let (ready, is_ready) = watch::channel(false);
    let (ended, end) = watch::channel(None);
    let (started, has_started) = oneshot::channel();
    let control = Control { stop, asked_to_stop: asked_to_stop.clone(), is_ready, end };
    let signals = Signals { asked_to_stop, is_ready: ready, started };

    let (log, program) = (connector.log(), Program::current(connector.log()));
    let serve = move || {
        let result = thread::run(|| supervisor::run(&service, connector, bound, program, signals));
        // This may be the last owner of the handlers' state.
        contain(|| drop(service));
        match result.clone() {
            // `serve` returns these, and the others may have nobody waiting for them.
            Ok(()) | Err(ServeError::Connect(_)) => {}
            Err(error) => log.write(move || tracing::error!("{error}")),
        }
        ended.send_replace(Some(result));
    };
    let thread = std::thread::Builder::new().name("triggers-nats".to_owned());
    thread.spawn(serve).map_err(ServeError::resources)?;

    match has_started.await {
        Ok(()) => Ok(control),
        Err(_) => Err(control.ended().await.err().unwrap_or(ServeError::Crashed)),
    }
}
