//! Turns the client's events into the state of a connection, and into log lines.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use async_nats::{Event, ServerError};
use tokio::sync::{broadcast, mpsc, watch};

use crate::allowance::Allowance;

/// The suffix of the subjects that `Link::round_trip` uses. It lets us recognise the errors that a
/// round trip causes on purpose.
pub(super) const ROUND_TRIP: &str = "(round-trip)";

/// What is known of a connection.
#[derive(Clone, Default)]
pub(crate) struct Health {
    pub(crate) is_disconnected: bool,
    pub(crate) disconnections: u64,
    pub(super) is_lame_duck: bool,
    /// The server's words, if it has refused or removed one of our subscriptions.
    pub(crate) refusal: Option<String>,

    // The server's errors that answer a round trip, counted. `Link::round_trip` explains them.
    pub(super) subscribe_answers: u64,
    pub(super) publish_answers: u64,
    pub(super) limit_errors: u64,
}

pub(super) struct Watcher {
    pub(super) servers: String,
    pub(super) health: Arc<watch::Sender<Health>>,
    /// Gets the server's words for each publish that it denies.
    pub(super) denials: broadcast::Sender<String>,
    pub(super) program: Option<mpsc::Sender<Event>>,
    pub(super) allowance: Mutex<Allowance>,
}

impl Watcher {
    pub(super) fn see(&self, event: Event) {
        let mut is_news = true;
        self.health.send_modify(|health| match &event {
            Event::Connected => health.is_disconnected = false,
            // The client subscribes again when it is back, on whichever server that is.
            Event::Disconnected => {
                health.disconnections += 1;
                (health.is_disconnected, health.is_lame_duck, health.refusal) = (true, false, None);
            }
            Event::LameDuckMode => health.is_lame_duck = true,
            Event::ServerError(ServerError::Other(text)) => is_news = self.sort(text, health),
            _ => {}
        });
        if is_news {
            self.log(&event);
            if let Some(program) = &self.program {
                let _callback_is_behind = program.try_send(event);
            }
        }
    }

    /// Takes note of a server's error, and says whether it is more than a round trip's answer.
    fn sort(&self, text: &str, health: &mut Health) -> bool {
        let is_of_publish = text.contains("Violation for Publish");
        if text.contains(ROUND_TRIP) && is_of_publish {
            health.publish_answers += 1;
        } else if text.contains(ROUND_TRIP) || text.eq_ignore_ascii_case("Invalid Subject") {
            health.subscribe_answers += 1;
        } else if text.contains("maximum subscriptions") {
            health.limit_errors += 1;
        } else {
            if is_of_publish {
                let _nobody_listens = self.denials.send(text.to_owned());
            } else if text.contains("Violation for Subscription") {
                health.refusal.get_or_insert_with(|| text.to_owned());
            }
            return true;
        }
        false
    }

    fn log(&self, event: &Event) {
        let servers = &*self.servers;
        match event {
            Event::Connected => tracing::info!(servers, "connected to NATS"),
            Event::Disconnected => tracing::warn!(servers, "disconnected from NATS; reconnecting"),
            Event::LameDuckMode => {
                tracing::info!(servers, "the NATS server is about to stop; moving to another");
            }
            Event::Draining | Event::Closed => tracing::debug!(servers, "NATS connection {event}"),
            _ => {
                let mut allowance = self.allowance.lock().unwrap_or_else(PoisonError::into_inner);
                if let Some(skipped) = allowance.spend(Instant::now()) {
                    let suppressed = (skipped > 0).then_some(skipped);
                    tracing::warn!(servers, suppressed, "NATS {event}");
                }
            }
        }
    }
}
