//! What a transport is given to send, and what it gives back.

use async_nats::HeaderMap;
use bytes::Bytes;

use crate::declare::call_error::CallError;

/// A request, ready to be sent.
pub(crate) struct Message {
    pub(crate) body: Vec<u8>,
    pub(crate) headers: Option<HeaderMap>,
}

/// The body of a reply, or why none came.
pub(super) type Delivery = Result<Bytes, Unanswered>;

pub(super) struct Unanswered {
    pub(super) error: CallError,
    /// Only then does the breaker count it.
    pub(super) is_services_fault: bool,
}

impl Unanswered {
    pub(super) fn by_service(error: impl Into<CallError>) -> Self {
        Self { error: error.into(), is_services_fault: true }
    }

    /// A failure of the caller, its runtime or its connection, which says nothing of the service.
    pub(super) fn on_our_side(error: impl Into<CallError>) -> Self {
        Self { error: error.into(), is_services_fault: false }
    }
}
