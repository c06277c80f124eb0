//! The two things that async-nats cannot do, and that we get by provoking the server: waiting until
//! the server has handled all that was sent, and unsubscribing without losing a message.

use std::time::Duration;

use bytes::Bytes;
use tokio::time::{sleep, timeout};

use super::answers::{Answers, Confirmation, ROUND_TRIP};
use super::error::{ConnectError, ConnectErrorKind};
use super::events::QUEUED_EVENTS;
use super::health::Health;
use super::link::Link;

const CONFIRMATION_BOUND: Duration = Duration::from_secs(10);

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

impl Link {
    /// Returns once the server has the subscription to an inbox.
    #[cfg(feature = "client")]
    pub(crate) async fn confirm_inbox(&self) -> Result<(), ConnectError> {
        let inbox = self.client.new_inbox();
        self.confirm(inbox.trim_end_matches(|letter| letter != '.')).await.map(drop)
    }

    /// Returns once the server has all the subscriptions that have been asked for under `scope`.
    pub(crate) async fn confirm(&self, scope: &str) -> Result<Confirmation, ConnectError> {
        let confirmation = timeout(CONFIRMATION_BOUND, self.round_trip(scope)).await;
        match (self.health().refusal, confirmation) {
            (Some(text), _) => Err(ConnectError::new(
                ConnectErrorKind::SubscriptionDenied,
                format!("the NATS server refused a subscription ({text}); grant it to this user"),
            )),
            (None, Ok(Some(confirmation))) => Ok(confirmation),
            (None, _) => Err(ConnectError::unconfirmed()),
        }
    }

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
