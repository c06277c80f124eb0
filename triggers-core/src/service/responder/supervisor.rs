//! Keeps a service subscribed, on one connection after another, until it is told to stop.

use std::future::pending;
use std::pin::pin;
use std::rc::Rc;
use std::time::Duration;

use async_nats::Subscriber;
use futures_util::StreamExt;
use tokio::sync::{oneshot, watch};
use tokio::task::{JoinSet, spawn_local};
use tokio::time::sleep;

use super::dispatch::Dispatcher;
use super::error::ServeError;
use super::session::Session;
use super::{Setup, Stop};
use crate::nats::{ConnectError, Connector, HANDOVER, Link, queue_group, subject};

struct Supervisor {
    service: String,
    connector: Connector,
    dispatcher: Rc<Dispatcher>,
    is_ready: watch::Sender<bool>,
}

/// A session, and the tasks that drive it. Dropping it closes the connection.
struct Active {
    session: Rc<Session>,
    _tasks: JoinSet<()>,
}

/// Serves until `stop` or a failure. `started` is told once the server has every subscription.
pub(super) async fn run(
    setup: Setup,
    is_ready: watch::Sender<bool>,
    started: oneshot::Sender<()>,
    stop: impl Future<Output = Stop>,
) -> Result<(), ServeError> {
    let Setup { service, lookups, connector, bound, handlers } = setup;
    let (dispatcher, finished) = Dispatcher::new(lookups, bound, handlers);
    let dispatcher = Rc::new(dispatcher);
    let (collector, timer) = (Rc::clone(&dispatcher), Rc::clone(&dispatcher));
    spawn_local(async move { collector.collect(finished).await });
    spawn_local(async move { timer.expire().await });
    let supervisor = Supervisor { service, connector, dispatcher, is_ready };

    let mut stop = pin!(stop);
    let link = tokio::select! {
        link = supervisor.connector.open() => link?,
        _ = &mut stop => return Ok(()),
    };
    let mut current = supervisor.join(link).await;
    if let Err(error) = current.confirm().await {
        // The subscriptions that were allowed may have taken requests.
        let _already_failing = current.session.leave().await;
        return Err(error.into());
    }
    supervisor.is_ready.send_replace(true);
    let _serve_was_cancelled = started.send(());

    let (mut joining, mut retiring) = (None, JoinSet::new());
    let reason = tokio::select! {
        reason = stop => reason,
        () = supervisor.stay_subscribed(&mut current, &mut joining, &mut retiring) => {
            return Err(ServeError::ConnectionClosed);
        }
    };
    supervisor.is_ready.send_replace(false);
    if let Some(successor) = joining {
        retiring.spawn_local(successor.leave());
    }
    supervisor.stop(reason, current, retiring).await
}

impl Supervisor {
    /// Subscribes to every lookup on `link`, and starts answering there.
    async fn join(&self, link: Link) -> Active {
        let session = Rc::new(Session::new(link, subject(&self.service, "")));
        let mut tasks = JoinSet::new();
        let (writer, timer) = (Rc::clone(&session), Rc::clone(&session));
        tasks.spawn_local(async move { writer.write().await });
        tasks.spawn_local(async move { timer.age_replies().await });
        for (position, lookup) in self.dispatcher.lookups.iter().enumerate() {
            let (service, name) = (&self.service, &lookup.identity.name);
            let client = &session.link.client;
            // This fails only if the client has closed, which `confirm` then reports.
            if let Ok(requests) =
                client.queue_subscribe(subject(service, name), queue_group(service, name)).await
            {
                let (dispatcher, leaving) =
                    (Rc::clone(&self.dispatcher), session.leaving.subscribe());
                tasks.spawn_local(read(
                    dispatcher,
                    Rc::clone(&session),
                    position,
                    requests,
                    leaving,
                ));
            }
        }
        Active { session, _tasks: tasks }
    }

    /// Replaces `current` whenever it will no longer do. Returns if the client gives up.
    ///
    /// A successor takes requests before the server has confirmed it. It waits in `joining`, so
    /// that a shutdown which cancels this future can still leave it properly.
    async fn stay_subscribed(
        &self,
        current: &mut Active,
        joining: &mut Option<Active>,
        retiring: &mut JoinSet<usize>,
    ) {
        loop {
            let link = &current.session.link;
            let successor = async {
                let next = joining.insert(self.join(self.connector.successor(link).await).await);
                let _shown_by_readiness = next.confirm().await;
            };
            tokio::select! {
                () = successor => {}
                () = self.follow_readiness(current) => {}
                () = link.closed() => return,
            }
            let Some(next) = joining.take() else { continue };
            let old = std::mem::replace(current, next);
            while retiring.try_join_next().is_some() {}
            retiring.spawn_local(old.retire());
        }
    }

    /// Keeps `is_ready` true of `current`, for as long as it is polled.
    async fn follow_readiness(&self, current: &Active) {
        let link = &current.session.link;
        loop {
            let health = link.wait_for(|now| !now.is_disconnected).await;
            let is_subscribed = current.confirm().await.is_ok();
            self.is_ready.send_replace(is_subscribed);
            if is_subscribed {
                link.wait_for(|now| {
                    now.disconnections > health.disconnections || now.refusal.is_some()
                })
                .await;
                self.is_ready.send_replace(false);
            } else {
                sleep(HANDOVER).await;
            }
        }
    }

    async fn stop(
        &self,
        reason: Stop,
        current: Active,
        retiring: JoinSet<usize>,
    ) -> Result<(), ServeError> {
        let leave = async {
            let (result, others) = tokio::join!(current.session.leave(), retiring.join_all());
            match (result, others.into_iter().sum()) {
                (Ok(()), 0) => Ok(()),
                (result, others) => {
                    Err(ServeError::Unfinished { unanswered: result.err().unwrap_or(0) + others })
                }
            }
        };
        let abandon = async {
            if reason == Stop::Asked {
                return pending().await;
            }
            loop {
                self.dispatcher.abandon();
                sleep(Duration::from_millis(5)).await;
            }
        };
        let result = tokio::select! {
            result = leave => result,
            never = abandon => never,
        };
        if reason == Stop::RuntimeGone { Err(ServeError::RuntimeShutDown) } else { result }
    }
}

impl Active {
    /// Leaves a connection that has a successor, and counts the requests not known to be answered.
    async fn retire(self) -> usize {
        sleep(HANDOVER).await;
        self.leave().await
    }

    async fn leave(self) -> usize {
        let unanswered = self.session.leave().await.err().unwrap_or(0);
        if unanswered > 0 {
            tracing::warn!("{}", ServeError::Unfinished { unanswered });
        }
        unanswered
    }

    async fn confirm(&self) -> Result<(), ConnectError> {
        self.session.link.confirm(&self.session.prefix).await
    }
}

/// Passes on one lookup's requests. With a task for each, a request costs the same however many
/// lookups there are.
async fn read(
    dispatcher: Rc<Dispatcher>,
    session: Rc<Session>,
    lookup: usize,
    mut requests: Subscriber,
    mut leaving: watch::Receiver<bool>,
) {
    let pass_on = async |requests: &mut Subscriber| {
        while let Some(message) = requests.next().await {
            dispatcher.accept(&session, lookup, message);
        }
    };
    tokio::select! {
        biased;
        _ = leaving.changed() => {}
        () = pass_on(&mut requests) => return,
    }
    // The client's `unsubscribe` and `drain` both forget the subscription before the server has
    // acted, which loses requests under load. The server cannot parse `u64::MAX` as a limit on
    // messages, so it unsubscribes at once. The client keeps the subscription open, and delivers
    // the requests that are already on their way.
    let _connection_closed = requests.unsubscribe_after(u64::MAX).await;
    drop(leaving);
    pass_on(&mut requests).await;
}
