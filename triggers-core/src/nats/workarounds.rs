//! The two things that async-nats cannot do, and that we get by provoking the server: waiting until
//! the server has handled all that was sent, and unsubscribing without losing a message.

use std::time::Duration;

use bytes::Bytes;
use tokio::time::sleep;

use super::events::QUEUED_EVENTS;
use super::health::Health;
use super::link::Link;

/// A token of a round trip's subjects, by which we know the errors that it causes on purpose.
const ROUND_TRIP: &str = "(round-trip)";

/// How long to wait for an answer that async-nats may have dropped, before asking again.
const PATIENCE: Duration = Duration::from_millis(500);

/// Makes the server stop sending, while the subscriber still gets what is already on its way.
///
/// async-nats's `unsubscribe` and `drain` both forget the subscription before the server has acted,
/// which loses requests under load. Given a limit on messages, it keeps the subscription open. The
/// server cannot parse a limit of more than nine digits, and so it unsubscribes at once.
#[cfg(feature = "service")]
pub(crate) async fn unsubscribe(subscriber: &mut async_nats::Subscriber) {
    let _connection_closed = subscriber.unsubscribe_after(u64::MAX).await;
}

/// The server's errors that answer a round trip, counted.
#[derive(Clone, Default)]
pub(super) struct Answers {
    to_subscribe: usize,
    to_publish: usize,
    limit_errors: usize,
    last: Confirmation,
}

/// What the end of a round trip shows.
#[derive(Clone, Copy, Default)]
#[cfg_attr(not(feature = "service"), expect(dead_code))]
pub(crate) struct Confirmation {
    /// How many of the publishes before it the server has denied, on this connection in all.
    pub(crate) denials: usize,
    /// The server took it for a violation of the user's rights, and wrote that in its log.
    pub(crate) was_violation: bool,
}

impl Answers {
    /// Counts a server's error, if it may be a round trip's answer.
    pub(super) fn recognize(&mut self, text: &str, denials: usize) -> bool {
        let was_violation = text.contains(ROUND_TRIP);
        if was_violation && text.contains("Violation for Publish") {
            self.to_publish += 1;
        } else if was_violation || text.eq_ignore_ascii_case("Invalid Subject") {
            self.to_subscribe += 1;
        } else if text.contains("maximum subscriptions") {
            self.limit_errors += 1;
        } else {
            return false;
        }
        self.last = Confirmation { denials, was_violation };
        true
    }
}

impl Link {
    /// Waits until the server has handled all that was sent before. `None` means that the
    /// connection was lost on the way. `scope` begins the subjects that this user may subscribe to.
    ///
    /// async-nats's `flush` does not wait for a `PONG`, and publishing to ourselves would need more
    /// rights. So this asks for a subject that is not valid, and takes the error as its answer.
    pub(crate) async fn round_trip(&self, scope: &str) -> Option<Confirmation> {
        let mut known_limit_errors = self.known_limit_errors.lock().await;
        loop {
            let before = self.health();
            let may_be_dropped = async {
                self.wait_for(|now| now.events >= before.events + QUEUED_EVENTS).await;
                sleep(PATIENCE).await;
            };
            tokio::select! {
                biased;
                answer = self.ask(scope, &before.answers, &mut known_limit_errors) => return answer,
                () = may_be_dropped => {}
            }
        }
    }

    async fn ask(
        &self,
        scope: &str,
        before: &Answers,
        known_limit_errors: &mut usize,
    ) -> Option<Confirmation> {
        // The server keeps a node for each token up to the `>`, although it refuses the subject. So
        // `scope` must not vary. And the `>` comes after a token of ours, because the server takes
        // its node for interest in every subject beside it.
        drop(self.client.subscribe(format!("{scope}{ROUND_TRIP}.>.invalid")).await.ok()?);
        let has_answer = |now: &Answers| now.to_subscribe > before.to_subscribe;
        let is_at_limit = |now: &Answers| now.limit_errors > *known_limit_errors;
        let mut now = self.answers_when(|now| has_answer(now) || is_at_limit(now)).await?;
        if !has_answer(&now) {
            // A user at its `max_subscriptions` gets the same error for that subject as for a real
            // one. A publish with a reserved reply subject is always refused, and shows when the
            // last of those errors has come.
            let (subject, reply) = (format!("{scope}{ROUND_TRIP}"), format!("_R_.{ROUND_TRIP}"));
            self.client.publish_with_reply(subject, reply, Bytes::new()).await.ok()?;
            now = self.answers_when(|now| now.to_publish > before.to_publish).await?;
        }

        let own_errors = usize::from(!has_answer(&now));
        if now.limit_errors > *known_limit_errors + own_errors {
            let refusal = Some("maximum subscriptions exceeded".to_owned());
            self.health.send_modify(|health| health.refusal = refusal);
        }
        *known_limit_errors = now.limit_errors;
        Some(now.last)
    }

    async fn answers_when(&self, is_enough: impl Fn(&Answers) -> bool) -> Option<Answers> {
        let Health { answers, .. } =
            self.wait_for(|now| is_enough(&now.answers) || now.is_lost).await;
        Some(answers).filter(is_enough)
    }
}
