//! The NATS responder.
//!
//! The connection has a thread of its own, which runs no handler. So it goes on reading, shedding
//! load, answering pings and meeting deadlines, however busy the program's runtime is. Each request
//! that it admits becomes one task on that runtime.
//!
//! [`supervisor`] owns the connections, each of which is a [`session`]. [`dispatch`] takes a
//! request through [`admission`] and [`deadlines`] to its reply, and [`shutdown`] says how to
//! leave.

mod admission;
mod deadlines;
mod dispatch;
mod error;
mod session;
mod shutdown;
mod supervisor;

use std::thread;

pub(super) use admission::Load;
pub(super) use dispatch::Served;
pub use error::ServeError;
use tokio::runtime::{Builder, Handle, LocalOptions};
use tokio::sync::{oneshot, watch};
use tracing::dispatcher::{self, Dispatch};
use tracing::subscriber::NoSubscriber;

use crate::nats::Connector;

pub(super) struct Setup {
    pub(super) service: String,
    pub(super) lookups: Vec<Served>,
    pub(super) connector: Connector,
    pub(super) bound: Load,
    /// The program's runtime.
    pub(super) handlers: Handle,
}

#[derive(Clone, Copy, PartialEq)]
enum Stop {
    Asked,
    RuntimeGone,
}

/// Stops a responder, at the latest when it is dropped.
#[derive(Debug)]
pub(super) struct Control {
    stop: watch::Sender<()>,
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

pub(super) async fn start(setup: Setup) -> Result<Control, ServeError> {
    let (stop, mut asked) = watch::channel(());
    let (ready, is_ready) = watch::channel(false);
    let (ended, end) = watch::channel(None);
    let (started, has_started) = oneshot::channel();
    let control = Control { stop, is_ready, end };

    // A runtime drops its tasks when it shuts down, and that is the only sign that it gives.
    let (mut sentinel, runtime_gone) = oneshot::channel::<()>();
    setup.handlers.spawn(async move { sentinel.closed().await });
    let stop = async move {
        tokio::select! {
            biased;
            _ = asked.changed() => Stop::Asked,
            _ = runtime_gone => Stop::RuntimeGone,
        }
    };

    // A subscriber that is the default of the calling thread alone still gets our spans and lines.
    let subscriber = Some(dispatcher::get_default(Dispatch::clone));
    let subscriber = subscriber.filter(|subscriber| !subscriber.is::<NoSubscriber>());
    let serve = move || {
        let _in_effect = subscriber.as_ref().map(dispatcher::set_default);
        let runtime =
            Builder::new_current_thread().enable_all().build_local(LocalOptions::default());
        let result = runtime.map_err(ServeError::resources).and_then(|runtime| {
            let result = runtime.block_on(supervisor::run(setup, ready, started, stop));
            // A name lookup may be stuck in the runtime's blocking pool.
            runtime.shutdown_background();
            result
        });
        match &result {
            // `serve` returns these, and the others may have nobody waiting for them.
            Ok(()) | Err(ServeError::Connect(_)) => {}
            Err(error) => tracing::error!("{error}"),
        }
        ended.send_replace(Some(result));
    };
    thread::Builder::new()
        .name("triggers-nats".to_owned())
        .spawn(serve)
        .map_err(ServeError::resources)?;

    match has_started.await {
        Ok(()) => Ok(control),
        Err(_) => Err(control.ended().await.err().unwrap_or(ServeError::Crashed)),
    }
}
