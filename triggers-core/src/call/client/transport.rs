//! Carries one request and its reply, over NATS or in process.

use std::sync::{Arc, LazyLock, Mutex};
use std::time::Duration;

use async_nats::Subject;
use tokio::task::JoinHandle;
use tokio::time::timeout;

use super::breaker::Breaker;
use super::breakers::Breakers;
use super::inbox::Inbox;
use super::limits::Limits;
use super::message::{Delivery, Message, Unanswered};
use crate::declare::call_error::CallErrorKind;
use crate::nats;
use crate::nats::contain::lock;

/// Starts a request to a service and a lookup, if there is such a lookup.
pub(super) type Answerer = dyn Fn(&str, &str, Message) -> Option<JoinHandle<Vec<u8>>> + Send + Sync;

pub(super) enum Transport {
    Nats {
        inbox: Inbox,
        /// Tells one NATS system from another.
        system: u64,
    },
    #[cfg_attr(not(feature = "service"), expect(dead_code))]
    Local { answer: Box<Answerer>, timeout: Duration, breakers: Mutex<Breakers> },
}

pub(super) struct Address {
    pub(super) service: String,
    pub(super) lookup: String,
    subject: Subject,
}

impl Address {
    pub(super) fn new(service: &str, lookup: &str) -> Self {
        let subject = nats::subject(service, lookup).into();
        Self { service: service.to_owned(), lookup: lookup.to_owned(), subject }
    }
}

impl Transport {
    pub(super) fn breaker(&self, address: &Address, limits: &Limits) -> Arc<Mutex<Breaker>> {
        static PROCESS_WIDE: LazyLock<Mutex<Breakers>> = LazyLock::new(Mutex::default);
        let (breakers, system) = match self {
            Self::Nats { system, .. } => (&*PROCESS_WIDE, *system),
            Self::Local { breakers, .. } => (breakers, 0),
        };
        lock(breakers).get(system, &address.subject, limits)
    }

    pub(super) fn pending(&self) -> usize {
        if let Self::Nats { inbox, .. } = self { inbox.pending() } else { 0 }
    }

    /// It ends by the client's timeout, and leaves nothing behind if it is dropped.
    pub(super) async fn request(&self, address: &Address, message: Message) -> Delivery {
        match self {
            Self::Nats { inbox, .. } => inbox.request(&address.subject, message).await,
            Self::Local { answer, timeout: wait, .. } => {
                let no_responder = || Unanswered::by_service(CallErrorKind::NoResponder);
                let task = answer(&address.service, &address.lookup, message);
                match Box::pin(timeout(*wait, task.ok_or_else(no_responder)?)).await {
                    Ok(Ok(reply)) => Ok(reply.into()),
                    Ok(Err(_cancelled)) => Err(no_responder()),
                    Err(_) => Err(Unanswered::by_service(CallErrorKind::Timeout)),
                }
            }
        }
    }
}
