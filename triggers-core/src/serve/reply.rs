//! One reply, as a layer sees it, and as it leaves.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;
use std::time::Instant;

use super::failure::Failure;
use super::identity::Identity;
use super::meters::Outcome;
use super::request::Received;
use crate::declare::answer::Answer;
use crate::declare::record::LookupResult;
use crate::declare::wire::{self, lanes};

/// One reply, as a [layer](super::ServiceBuilder::layer) sees it.
///
/// A layer can pass it on, keep a clone to repeat for the same lookup, or [refuse](Self::refuse).
/// It cannot make up fields, so a reply always agrees with the manifest.
#[derive(Clone)]
pub struct Reply(Kind);

#[derive(Clone)]
enum Kind {
    Found { body: Vec<u8>, lookup: Arc<Identity> },
    Absent,
    Failed(Failure),
}

/// A reply as it leaves, and what to count and log for it.
pub(super) struct Settled {
    pub(super) body: Vec<u8>,
    pub(super) outcome: Outcome,
    pub(super) failure: Option<Failure>,
}

impl Reply {
    /// An error reply, whose text is sent to the caller as it is. To give it a code too, fail with
    /// [`LookupError::coded`](crate::LookupError::coded).
    pub fn refuse(text: impl Into<Cow<'static, str>>) -> Self {
        Self::failed(Failure::Refused { text: text.into(), code: None })
    }

    /// The `result` label of `triggers_sdk_lookup_results_total`, such as `not_found`.
    pub fn label(&self) -> &'static str {
        self.outcome().label()
    }

    /// Whether it is an error reply. "No such record" is an answer, and is not one.
    pub fn is_error(&self) -> bool {
        matches!(self.0, Kind::Failed(_))
    }

    pub(super) fn failed(failure: Failure) -> Self {
        Self(Kind::Failed(failure))
    }

    pub(super) fn of<R: LookupResult>(answer: Answer<R>, lookup: &Arc<Identity>) -> Self {
        Self(match answer {
            Ok(Some(result)) => match result.to_reply() {
                Ok(body) => Kind::Found { body, lookup: Arc::clone(lookup) },
                Err(error) => Kind::Failed(Failure::Unsendable(error)),
            },
            Ok(None) => Kind::Absent,
            Err(error) => Kind::Failed(error.into()),
        })
    }

    fn outcome(&self) -> Outcome {
        match &self.0 {
            Kind::Found { .. } => Outcome::Found,
            Kind::Absent => Outcome::NotFound,
            Kind::Failed(failure) => failure.outcome(),
        }
    }

    /// The memory that it holds, if that may be much.
    pub(super) fn bytes(&self) -> usize {
        match &self.0 {
            Kind::Found { body, .. } => body.capacity(),
            Kind::Failed(Failure::Refused { text, .. }) => text.len(),
            Kind::Failed(Failure::Failed(text)) => text.len(),
            _ => 0,
        }
    }

    /// Settles what the caller of `request` gets. `limit` is the most that the server takes.
    pub(super) fn settle(mut self, request: &Received, now: Instant, limit: usize) -> Settled {
        let lanes = lanes::to_send_back(&request.body);
        match &self.0 {
            Kind::Found { lookup, .. } if !Arc::ptr_eq(lookup, &request.lookup) => {
                self = Self::failed(Failure::AnotherLookupsReply);
            }
            // A handler that blocks cannot be cancelled, but it is held to the same bound.
            Kind::Found { .. } | Kind::Absent if now > request.deadline => {
                self = Self::failed(request.progress.expire());
            }
            _ => {}
        }
        let bytes = self.length() + lanes.len();
        if bytes > limit && (!self.is_error() || self.length() > limit) {
            self = Self::failed(Failure::Oversized { bytes, limit });
        }

        let outcome = self.outcome();
        let (mut body, failure) = match self.0 {
            Kind::Found { body, .. } => (body, None),
            Kind::Absent => (wire::reply::ABSENT.to_vec(), None),
            Kind::Failed(failure) => (failure.to_reply(), Some(failure)),
        };
        if body.len() + lanes.len() <= limit {
            lanes::attach(&lanes, &mut body);
        }
        Settled { body, outcome, failure }
    }

    /// Its length on the wire, without lanes.
    fn length(&self) -> usize {
        match &self.0 {
            Kind::Found { body, .. } => body.len(),
            Kind::Absent => wire::reply::ABSENT.len(),
            Kind::Failed(failure) => failure.to_reply().len(),
        }
    }
}

/// It leaves out the fields.
impl fmt::Debug for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Reply").field(&self.label()).finish()
    }
}
