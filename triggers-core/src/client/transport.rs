//! Carries one request and its reply, over NATS or in process.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use async_nats::Subject;
use bytes::Bytes;
use tokio::task::JoinHandle;
use tokio::time::{Instant, timeout_at};

use super::breaker::Breaker;
use super::inbox::Inbox;
use crate::call_error::{CallError, CallErrorKind};
use crate::nats;

/// Nothing that runs under our locks can panic halfway through a change.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// By subject, which is to say by service and lookup.
type Breakers = Mutex<BTreeMap<String, Arc<Mutex<Breaker>>>>;

/// Starts a request to a service and a lookup, if there is such a lookup.
type Answerer = dyn Fn(&str, &str, Vec<u8>) -> Option<JoinHandle<Vec<u8>>> + Send + Sync;

pub(crate) enum Transport {
    Nats(Inbox),
    #[cfg_attr(not(all(feature = "service", feature = "engine")), expect(dead_code))]
    Local(Box<Answerer>, Breakers),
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
    pub(super) fn breaker(&self, address: &Address) -> Arc<Mutex<Breaker>> {
        static PROCESS_WIDE: Breakers = Mutex::new(BTreeMap::new());
        let breakers = if let Self::Local(_, own) = self { own } else { &PROCESS_WIDE };
        Arc::clone(lock(breakers).entry(address.subject.to_string()).or_default())
    }

    pub(super) fn pending(&self) -> usize {
        if let Self::Nats(inbox) = self { inbox.pending() } else { 0 }
    }

    /// It leaves nothing behind if it is dropped. `timeout` is when the client's usual timeout
    /// ends, counted from now.
    pub(super) async fn request(
        &self,
        address: &Address,
        body: Vec<u8>,
        timeout: Instant,
    ) -> Result<Bytes, CallError> {
        match self {
            Self::Nats(inbox) => inbox.request(&address.subject, body, timeout).await,
            Self::Local(answer, _) => {
                let task = answer(&address.service, &address.lookup, body);
                match timeout_at(timeout, task.ok_or(CallErrorKind::NoResponder)?).await {
                    Ok(Ok(reply)) => Ok(reply.into()),
                    Ok(Err(_cancelled)) => Err(CallErrorKind::NoResponder.into()),
                    Err(_) => Err(CallErrorKind::Timeout.into()),
                }
            }
        }
    }
}
