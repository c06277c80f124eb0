//! A connection that can wait for the server. The client's own `subscribe` and `flush` do not, and
//! it reports a denied subscription only as an event.

use std::time::Duration;

use async_nats::connection::State;
use async_nats::{Client, ConnectOptions, Event, ServerError, SubscribeError};
use bytes::Bytes;
use futures_util::StreamExt;
use tokio::sync::watch;
use tokio::time::timeout;

use super::connect::connect_watching;
use super::error::{ConnectError, ConnectErrorKind};

const CONFIRMATION_BOUND: Duration = Duration::from_secs(10);

#[derive(Clone)]
pub(crate) struct Link {
    pub(crate) client: Client,
    errors: watch::Receiver<ServerErrors>,
}

#[derive(Default)]
struct ServerErrors {
    latest: String,
    /// The first that denies a subscription which is needed.
    refusal: Option<String>,
}

impl Link {
    /// Connects. Subscriptions to subjects that start with `needed` must be allowed.
    pub(crate) async fn open(
        servers: &str,
        options: ConnectOptions,
        needed: &str,
    ) -> Result<Self, ConnectError> {
        let (sender, errors) = watch::channel(ServerErrors::default());
        let denial = format!("Subscription to \"{needed}");
        let watch = move |event: &Event| {
            let Event::ServerError(ServerError::Other(text)) = event else { return };
            sender.send_modify(|errors| {
                errors.latest.clone_from(text);
                if text.contains(&denial) || text.contains("maximum subscriptions") {
                    errors.refusal.get_or_insert_with(|| text.clone());
                }
            });
        };
        Ok(Self { client: connect_watching(servers, options, watch).await?, errors })
    }

    pub(crate) fn is_connected(&self) -> bool {
        self.client.connection_state() == State::Connected
    }

    /// Runs `subscribe`, and returns once the server has its subscriptions.
    pub(crate) async fn confirm<T>(
        &self,
        subscribe: impl Future<Output = Result<T, SubscribeError>>,
    ) -> Result<T, ConnectError> {
        let confirmed = timeout(CONFIRMATION_BOUND, async {
            let subscribed = subscribe.await.ok()?;
            let mut errors = self.errors.clone();
            tokio::select! {
                confirmed = self.fence() => confirmed?,
                _ = errors.wait_for(|errors| errors.refusal.is_some()) => return None,
            }
            // Refusals come as events, which a task of the client's hands on. Let it catch up.
            tokio::task::yield_now().await;
            Some(subscribed)
        });
        let confirmed = confirmed.await.ok().flatten();
        match &self.errors.borrow().refusal {
            Some(text) => Err(ConnectError::new(ConnectErrorKind::SubscriptionDenied, format!("the NATS server refused a subscription ({text}); grant it to this user"))),
            None => confirmed.ok_or_else(|| ConnectError::new(ConnectErrorKind::Unconfirmed, "the NATS server did not confirm the subscriptions in time; check that it is healthy".to_owned())),
        }
    }

    /// Makes a round trip: `Some` once the server has handled all that was sent before, and `None`
    /// if the connection has closed.
    pub(crate) async fn fence(&self) -> Option<()> {
        let (inbox, mut errors) = (self.client.new_inbox(), self.errors.clone());
        let mut echo = self.client.subscribe(inbox.clone()).await.ok()?;
        // With `no_echo`, the reply subject brings a "no responders" in place of the message.
        self.client.publish_with_reply(inbox.clone(), inbox.clone(), Bytes::new()).await.ok()?;
        // A user often has no right to an inbox. The refusal comes in order, so it serves too.
        tokio::select! {
            message = echo.next() => message.map(drop),
            refused = errors.wait_for(|errors| errors.latest.contains(&inbox)) => refused.ok().map(drop),
        }
    }
}
