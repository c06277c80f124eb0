//! Joins and leaves the queue groups, in step with the server.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use async_nats::{Client, Event, ServerError, Subscriber};
use tokio::sync::watch;
use tokio::time::timeout;

use super::{ServeError, Setup};
use crate::nats;

const CONFIRMATION_BOUND: Duration = Duration::from_secs(10);

#[derive(Clone)]
pub(super) struct Link {
    pub(super) client: Client,
    denials: watch::Receiver<String>,
}

impl Link {
    /// `Some` once the server has handled all that was sent before.
    pub(super) async fn fence(&self) -> Option<()> {
        nats::fence(&self.client, self.denials.clone()).await
    }

    pub(super) fn is_connected(&self) -> bool {
        self.client.connection_state() == async_nats::connection::State::Connected
    }
}

/// Connects, and returns one subscriber for each lookup once the server has them all.
pub(super) async fn join(setup: &Setup) -> Result<(Link, Vec<Subscriber>), ServeError> {
    let (latest, denials) = watch::channel(String::new());
    let refusal = Arc::new(OnceLock::new());
    let (first_refusal, ours) = (refusal.clone(), nats::subject(&setup.service, ""));
    let watch = move |event: &Event| {
        if let Event::ServerError(ServerError::Other(text)) = event {
            if text.contains(&ours) || text.contains("maximum subscriptions") {
                first_refusal.get_or_init(|| text.clone());
            }
            latest.send_replace(text.clone());
        }
    };
    let client = nats::connect_watching(&setup.servers, setup.connect.clone(), watch).await?;
    let link = Link { client, denials };

    let subscribe = async {
        let mut subscribers = Vec::new();
        for lookup in setup.lookups.iter() {
            let (subject, group) = (
                nats::subject(&setup.service, lookup.name()),
                nats::queue_group(&setup.service, lookup.name()),
            );
            subscribers.push(link.client.queue_subscribe(subject, group).await.ok()?);
        }
        let mut denials = link.denials.clone();
        tokio::select! {
            confirmed = link.fence() => confirmed?,
            _ = denials.wait_for(|_| refusal.get().is_some()) => return None,
        }
        // Refusals come as events, which a task of the client's hands on. Let it catch up.
        tokio::task::yield_now().await;
        Some(subscribers)
    };
    let subscribers = timeout(CONFIRMATION_BOUND, subscribe).await.ok().flatten();
    match refusal.get() {
        Some(text) => Err(ServeError::Denied(text.clone())),
        None => Ok((link, subscribers.ok_or(ServeError::Unconfirmed)?)),
    }
}

/// Asks the server to send no more, while still receiving what is on its way.
///
/// The client's `unsubscribe` and `drain` both forget the subscription before the server has
/// acted, which loses requests under load. This limit is too long for the server to parse, so it
/// unsubscribes at once, while the client keeps counting towards it.
pub(super) async fn leave(subscriber: &mut Subscriber) {
    let _connection_closed = subscriber.unsubscribe_after(u64::MAX).await;
}
