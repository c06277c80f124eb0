//! One connection, which can wait for its server. The client's own `subscribe` and `flush` do not,
//! and it reports a denied subscription only as an event.

use std::future::{pending, ready};
use std::sync::{Arc, Weak};
use std::time::Duration;

use async_nats::{Client, Event, ServerAddr};
use bytes::Bytes;
use tokio::sync::{Mutex, broadcast, mpsc, watch};
use tokio::time::timeout;

use super::error::{ConnectError, ConnectErrorKind};
use super::events::{Health, ROUND_TRIP, Watcher};

const CONFIRMATION_BOUND: Duration = Duration::from_secs(10);

/// How long to keep using a connection after its successor has subscribed. A round trip confirms a
/// subscription only on the near server, and the others need a moment to hear of it.
pub(crate) const HANDOVER: Duration = Duration::from_millis(200);

pub(crate) struct Link {
    pub(crate) client: Client,
    health: watch::Receiver<Health>,
    /// The client drops the sender when it closes, and that is how `health` shows it.
    health_sender: Weak<watch::Sender<Health>>,
    #[cfg_attr(not(feature = "client"), expect(dead_code))]
    denials: broadcast::Sender<String>,
    /// The client cannot reconnect to every listed server, so another may have to take its place.
    has_part_of_the_list: bool,
    /// Held through a round trip. It counts the `limit_errors` that have been accounted for.
    known_limit_errors: Mutex<u64>,
}

impl Link {
    pub(super) async fn open(
        addresses: &[ServerAddr],
        options: async_nats::ConnectOptions,
        has_part_of_the_list: bool,
        program: Option<mpsc::Sender<Event>>,
    ) -> Result<Self, ConnectError> {
        let servers = addresses.iter().map(ServerAddr::as_url_str).collect::<Vec<_>>().join(", ");
        let (sender, health) = watch::channel(Health::default());
        let sender = Arc::new(sender);
        let health_sender = Arc::downgrade(&sender);
        let denials = broadcast::Sender::new(128);
        let watcher = Watcher {
            servers: servers.clone(),
            health: sender,
            denials: denials.clone(),
            program,
            allowance: Default::default(),
        };
        let options = options.event_callback(move |event| {
            watcher.see(event);
            ready(())
        });
        match options.connect(addresses).await {
            Ok(client) => {
                let known_limit_errors = Mutex::new(0);
                Ok(Self {
                    client,
                    health,
                    health_sender,
                    denials,
                    has_part_of_the_list,
                    known_limit_errors,
                })
            }
            Err(error) => Err(ConnectError::from_client(&servers, error)),
        }
    }

    #[cfg(feature = "service")]
    pub(crate) fn health(&self) -> Health {
        self.health.borrow().clone()
    }

    /// The server's words for each publish that it denies from now on.
    #[cfg(feature = "client")]
    pub(crate) fn denials(&self) -> broadcast::Receiver<String> {
        self.denials.subscribe()
    }

    /// If the client closes first, this never returns.
    pub(crate) async fn wait_for(&self, is_awaited: impl FnMut(&Health) -> bool) -> Health {
        let mut health = self.health.clone();
        let awaited = health.wait_for(is_awaited).await.map(|health| health.clone());
        match awaited {
            Ok(health) => health,
            Err(_closed) => pending().await,
        }
    }

    /// Returns when the client has given up reconnecting.
    #[cfg(feature = "service")]
    pub(crate) async fn closed(&self) {
        let _always_an_error = self.health.clone().wait_for(|_| false).await.is_err();
    }

    /// The server removes a subscription for good when its permission is revoked, so that too takes
    /// a new connection.
    pub(super) fn needs_replacing(&self, health: &Health) -> bool {
        health.is_lame_duck
            || health.refusal.is_some()
            || (health.is_disconnected && self.has_part_of_the_list)
    }

    /// Returns once the server has all the subscriptions that have been asked for.
    pub(crate) async fn confirm(&self, prefix: &str) -> Result<(), ConnectError> {
        let is_confirmed = tokio::select! {
            result = timeout(CONFIRMATION_BOUND, self.round_trip(prefix)) => result == Ok(Some(())),
            // The client drops events after 128, so many refusals can hide the round trip's answer.
            _ = self.wait_for(|health| health.refusal.is_some()) => false,
        };
        match &self.health.borrow().refusal {
            Some(text) => Err(ConnectError::new(
                ConnectErrorKind::SubscriptionDenied,
                format!("the NATS server refused a subscription ({text}); grant it to this user"),
            )),
            None if is_confirmed => Ok(()),
            None => Err(ConnectError::new(
                ConnectErrorKind::Unconfirmed,
                "the NATS server did not confirm the subscriptions; check that it is healthy",
            )),
        }
    }

    /// Waits until the server has handled all that was sent before. `None` means that the
    /// connection was lost on the way. `prefix` begins the subjects that this user may subscribe
    /// to.
    ///
    /// The client cannot wait for a `PONG`, and publishing to ourselves would need more rights.
    /// So this asks for a subject that is not valid, and takes the server's error as its answer.
    pub(crate) async fn round_trip(&self, prefix: &str) -> Option<()> {
        let mut known_limit_errors = self.known_limit_errors.lock().await;
        let mut health = self.health.clone();
        let before = health.borrow().clone();
        let mut wait_for = async |is_answered: &(dyn Fn(&Health) -> bool + Sync)| {
            let is_lost = |now: &Health| now.disconnections != before.disconnections;
            let now = health.wait_for(|now| is_answered(now) || is_lost(now)).await.ok()?.clone();
            (!is_lost(&now)).then_some(now)
        };
        let has_answer = |now: &Health| now.subscribe_answers > before.subscribe_answers;

        drop(self.client.subscribe(format!("{prefix}>.{ROUND_TRIP}")).await.ok()?);
        let mut now =
            wait_for(&|now| has_answer(now) || now.limit_errors > *known_limit_errors).await?;
        if !has_answer(&now) {
            // A user at its `max_subscriptions` gets the same error for that subject as for a real
            // one. A publish with a reserved reply subject is always refused, and shows when the
            // last of those errors has come.
            let (subject, reply) = (format!("{prefix}{ROUND_TRIP}"), format!("_R_.{ROUND_TRIP}"));
            self.client.publish_with_reply(subject, reply, Bytes::new()).await.ok()?;
            now = wait_for(&|now| now.publish_answers > before.publish_answers).await?;
        }

        let own_errors = u64::from(!has_answer(&now));
        if now.limit_errors > *known_limit_errors + own_errors {
            let refusal = Some("maximum subscriptions exceeded".to_owned());
            self.health_sender.upgrade()?.send_modify(|health| health.refusal = refusal);
        }
        *known_limit_errors = now.limit_errors;
        Some(())
    }
}
