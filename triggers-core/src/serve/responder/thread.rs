//! The runtime of the connection's thread. A panic in any of our tasks there ends them all, so that
//! no service is left half alive.

use std::cell::OnceCell;
use std::panic::AssertUnwindSafe;
use std::rc::Rc;

use futures_util::FutureExt;
use tokio::runtime::{Builder, LocalOptions};
use tokio::sync::Notify;
use tracing::dispatcher::{self, DefaultGuard, Dispatch};
use tracing::level_filters::LevelFilter;
use tracing::subscriber::NoSubscriber;
use tracing::{Event, Metadata, Subscriber, span};

use super::error::ServeError;
use crate::nats::contain::contain;

thread_local! {
    static PANICKED: Rc<Notify> = Rc::default();
    static SILENCED: OnceCell<DefaultGuard> = const { OnceCell::new() };
}

/// Runs the future that `main` makes, and then drops every task, which closes the connections.
pub(super) fn run<Fut>(main: impl FnOnce() -> Fut) -> Result<(), ServeError>
where
    Fut: Future<Output = Result<(), ServeError>>,
{
    silence();
    let mut builder = Builder::new_current_thread();
    let runtime =
        builder.enable_all().on_thread_unpark(silence).build_local(LocalOptions::default());
    let runtime = runtime.map_err(ServeError::resources)?;
    let panicked = PANICKED.with(Rc::clone);
    let watching = async {
        tokio::select! {
            result = main() => result,
            () = panicked.notified() => Err(ServeError::Crashed),
        }
    };
    let result = contain(|| runtime.block_on(watching));
    // A name lookup may be stuck in the runtime's blocking pool.
    runtime.shutdown_background();
    result.unwrap_or(Err(ServeError::Crashed))
}

/// Every task on this thread is spawned inside this.
pub(super) async fn watched(task: impl Future<Output = ()>) {
    if AssertUnwindSafe(task).catch_unwind().await.is_err() {
        PANICKED.with(|panicked| panicked.notify_one());
    }
}

/// async-nats logs from inside its tasks, where a subscriber that panics or blocks would stop the
/// connection. So its lines are dropped on this thread, and we log its events ourselves.
///
/// This waits until the program has a subscriber, because setting any turns off the forwarding from
/// tracing to the `log` crate for the whole process.
fn silence() {
    SILENCED.with(|guard| {
        if guard.get().is_none() && !dispatcher::get_default(Dispatch::is::<NoSubscriber>) {
            guard.get_or_init(|| dispatcher::set_default(&Dispatch::new(Silent)));
        }
    });
}

/// Unlike tracing's `NoSubscriber`, it leaves the process's maximum level as it is.
struct Silent;

impl Subscriber for Silent {
    fn max_level_hint(&self) -> Option<LevelFilter> {
        Some(LevelFilter::OFF)
    }

    fn enabled(&self, _: &Metadata<'_>) -> bool {
        false
    }

    fn new_span(&self, _: &span::Attributes<'_>) -> span::Id {
        span::Id::from_u64(1)
    }

    fn record(&self, _: &span::Id, _: &span::Record<'_>) {}

    fn record_follows_from(&self, _: &span::Id, _: &span::Id) {}

    fn event(&self, _: &Event<'_>) {}

    fn enter(&self, _: &span::Id) {}

    fn exit(&self, _: &span::Id) {}
}

#[cfg(test)]
mod tests {
    use std::future::pending;

    use tokio::sync::oneshot::{self, error::TryRecvError};
    use tokio::task::spawn_local;

    use super::*;

    #[test]
    fn a_panic_in_one_task_ends_the_others_and_is_the_result() {
        let (held, mut is_held) = oneshot::channel::<()>();
        let result = run(async || {
            spawn_local(watched(async move {
                let _held = held;
                pending().await
            }));
            spawn_local(watched(async { panic!("a bug of ours") }));
            pending().await
        });
        assert!(matches!(result, Err(ServeError::Crashed)));
        assert_eq!(is_held.try_recv(), Err(TryRecvError::Closed));
    }
}
