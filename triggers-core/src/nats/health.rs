//! Turns async-nats's events into the state of one connection.

use async_nats::{Event, ServerAddr, ServerError};
use tokio::sync::{broadcast, watch};

use super::answers::Answers;
use super::events::Events;

/// What is known of a connection.
#[derive(Clone, Default)]
pub(crate) struct Health {
    pub(crate) is_lost: bool,
    pub(super) is_lame_duck: bool,
    /// The server's words, if it has refused or removed one of our subscriptions.
    pub(crate) refusal: Option<String>,
    /// How many publishes the server has denied.
    pub(crate) denials: usize,
    pub(super) events: usize,
    pub(super) answers: Answers,
}

impl Health {
    /// The server removes a subscription for good when its permission is revoked, and a user's new
    /// rights may come with new credentials. So a refusal too takes a new connection.
    pub(super) fn needs_replacing(&self) -> bool {
        self.is_lost || self.is_lame_duck || self.refusal.is_some()
    }
}

pub(super) struct Watcher {
    pub(super) address: ServerAddr,
    pub(super) health: watch::Sender<Health>,
    /// Gets the server's words for each publish that it denies.
    pub(super) denials: broadcast::Sender<String>,
    pub(super) events: Events,
}

impl Watcher {
    pub(super) fn see(&self, event: Event) {
        let mut is_news = true;
        self.health.send_modify(|health| {
            health.events += 1;
            match &event {
                Event::LameDuckMode => health.is_lame_duck = true,
                Event::ServerError(ServerError::Other(text)) => is_news = self.sort(text, health),
                Event::ServerError(_) | Event::SlowConsumer(_) => {}
                // The connector reports the rest, since it knows which connection is in use.
                _ => {
                    health.is_lost |= event == Event::Disconnected;
                    is_news = false;
                }
            }
        });
        if is_news {
            self.events.report(&self.address, event);
        }
    }

    /// Takes note of a server's error, and says whether it is more than a round trip's answer.
    fn sort(&self, text: &str, health: &mut Health) -> bool {
        if health.answers.recognize(text, health.denials) {
            return false;
        }
        if text.contains("Violation for Publish") {
            health.denials += 1;
            let _nobody_listens = self.denials.send(text.to_owned());
        } else if text.contains("Violation for Subscription") {
            health.refusal.get_or_insert_with(|| text.to_owned());
        }
        true
    }
}

/// async-nats drops its event callback when either of its tasks has ended, for whatever reason.
impl Drop for Watcher {
    fn drop(&mut self) {
        self.health.send_modify(|health| health.is_lost = true);
    }
}
