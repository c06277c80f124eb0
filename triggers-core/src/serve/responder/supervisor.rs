//! Keeps a service subscribed, on one connection after another, until it is told to stop.

use std::convert::Infallible;
use std::rc::Rc;

use tokio::sync::{oneshot, watch};
use tokio::task::spawn_local;
use tokio::time::{sleep, timeout};

use super::admission::Load;
use super::dispatch::Dispatcher;
use super::error::ServeError;
use super::outbox::Outbox;
use super::program::Program;
use super::session::{LEAVING_BOUND, Session, TICK};
use super::thread::watched;
use crate::nats::{ConnectError, ConnectErrorKind, Connector, Health, Link};
use crate::service::Service;

/// The responder's ends of the channels to its `Running`.
pub(super) struct Signals {
    pub(super) asked_to_stop: watch::Receiver<()>,
    pub(super) is_ready: watch::Sender<bool>,
    /// Is told once the server has every subscription.
    pub(super) started: oneshot::Sender<()>,
}

struct Supervisor {
    connector: Connector,
    dispatcher: Rc<Dispatcher>,
    is_ready: watch::Sender<bool>,
    /// Each session holds a receiver until it ends.
    is_stopping: watch::Sender<bool>,
}

/// Serves until it is asked to stop, or fails. Either way it then leaves as well as it can.
pub(super) async fn run(
    service: &Service,
    connector: Connector,
    bound: Load,
    program: Program,
    Signals { mut asked_to_stop, is_ready, started }: Signals,
) -> Result<(), ServeError> {
    let dispatcher = Dispatcher::start(service, bound, program.clone());
    let supervisor =
        Supervisor { connector, dispatcher, is_ready, is_stopping: watch::Sender::new(false) };
    let result = tokio::select! {
        biased;
        _ = asked_to_stop.changed() => Ok(()),
        () = program.has_gone() => Err(ServeError::RuntimeShutDown),
        Err(error) = supervisor.stay_subscribed(started) => Err(error),
    };
    supervisor.stop().await;
    match supervisor.dispatcher.ledger.in_doubt() {
        0 => result,
        unanswered => result.and(Err(ServeError::Unfinished { unanswered })),
    }
}

impl Supervisor {
    async fn stay_subscribed(
        &self,
        started: oneshot::Sender<()>,
    ) -> Result<Infallible, ServeError> {
        let (mut current, subscribed) =
            self.join(self.connector.open().await?, Rc::default()).await;
        subscribed?;
        self.is_ready.send_replace(true);
        let _serve_was_cancelled = started.send(());
        loop {
            let next = tokio::select! {
                next = self.successor(&current) => next.ok_or(ServeError::ConnectionClosed)?,
                never = self.follow_readiness(&current) => match never {},
            };
            std::mem::replace(&mut current, next).retire();
        }
    }

    /// Waits until `current` will no longer do, and then subscribes on another connection.
    async fn successor(&self, current: &Session) -> Option<Rc<Session>> {
        loop {
            let link = self.connector.successor(&current.link).await?;
            let inherited = current.link.is_lost().then(|| Rc::clone(&current.outbox));
            match self.join(link, inherited.unwrap_or_default()).await {
                (next, Err(error)) if error.kind() == ConnectErrorKind::Unconfirmed => {
                    next.retire()
                }
                // One that is refused a subscription still serves the others, and is not ready.
                (next, _) => return Some(next),
            }
        }
    }

    /// Starts a session, and waits for what the server says to its subscriptions.
    async fn join(
        &self,
        link: Link,
        outbox: Rc<Outbox>,
    ) -> (Rc<Session>, Result<(), ConnectError>) {
        let session = Session::new(link, outbox, Rc::clone(&self.dispatcher));
        let (subscribed, is_subscribed) = oneshot::channel();
        spawn_local(watched(Rc::clone(&session).run(subscribed, self.is_stopping.subscribe())));
        (session, is_subscribed.await.unwrap_or_else(|_| Err(ConnectError::unconfirmed())))
    }

    /// Keeps `is_ready` true of `current`, for as long as it is polled.
    async fn follow_readiness(&self, current: &Session) -> Infallible {
        let is_deaf = |health: &Health| health.is_lost || health.refusal.is_some();
        let mut denied_at = current.receipts.denied_at.subscribe();
        while !is_deaf(&current.link.health()) {
            self.is_ready.send_replace(denied_at.borrow_and_update().is_none());
            tokio::select! {
                _ = current.link.wait_for(is_deaf) => {}
                _ = denied_at.changed() => {}
            }
        }
        self.is_ready.send_replace(false);
        std::future::pending().await
    }

    /// Waits for every session to leave, and for the handlers of any that was lost.
    async fn stop(&self) {
        self.is_ready.send_replace(false);
        self.is_stopping.send_replace(true);
        let finished = async {
            self.is_stopping.closed().await;
            while !self.dispatcher.is_idle() {
                sleep(TICK).await;
            }
        };
        let _shown_by_the_ledger = timeout(LEAVING_BOUND, finished).await;
    }
}
