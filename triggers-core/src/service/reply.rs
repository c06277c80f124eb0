//! One reply, as a layer sees it, and as it leaves.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;
use std::time::Instant;

use super::failure::Failure;
use super::identity::Identity;
use super::meters::{Meters, Outcome};
use super::request::{HANDLER_BOUND, Request};
use crate::answer::Answer;
use crate::record::LookupResult;
use crate::wire::{self, lanes};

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

    /// Settles what the caller of `request` gets, logs and counts that, and gives its bytes. Every
    /// request ends here, once. `limit` is the most that the server takes.
    pub(super) fn finish(
        mut self,
        request: &Request,
        meters: &Meters,
        now: Instant,
        limit: usize,
    ) -> Vec<u8> {
        let lanes = lanes::to_send_back(request.body());
        match &self.0 {
            Kind::Found { lookup, .. } if !Arc::ptr_eq(lookup, request.identity()) => {
                self = Self::failed(Failure::AnotherLookupsReply);
            }
            // A handler that blocks cannot be cancelled, but it is held to the same bound.
            Kind::Found { .. } | Kind::Absent if now > request.deadline() => {
                self = Self::failed(request.lateness());
            }
            _ => {}
        }
        let bytes = self.length() + lanes.len();
        if bytes > limit && (!self.is_error() || self.length() > limit) {
            self = Self::failed(Failure::Oversized { bytes, limit });
        }

        let outcome = self.outcome();
        request.span().record("outcome", outcome.label());
        let mut body = match self.0 {
            Kind::Found { body, .. } => body,
            Kind::Absent => wire::reply::ABSENT.to_vec(),
            Kind::Failed(failure) => {
                request.span().in_scope(|| request.identity().log(&failure));
                failure.to_reply()
            }
        };
        meters.record(outcome, now + HANDLER_BOUND - request.deadline());
        if body.len() + lanes.len() <= limit {
            lanes::attach(&lanes, &mut body);
        }
        body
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
