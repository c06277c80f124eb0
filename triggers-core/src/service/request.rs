//! One request, as a layer sees it.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use async_nats::HeaderMap;
use tracing::Span;
use tracing::field::Empty;

use super::failure::Failure;
use super::identity::Identity;
use crate::wire::lanes::{self, Lane};

/// The contract fixes this for every SDK, and no caller waits longer.
pub(super) const HANDLER_BOUND: Duration = Duration::from_secs(1);

/// One request, as a [layer](super::ServiceBuilder::layer) sees it. Cloning it is cheap.
#[derive(Clone)]
pub struct Request {
    shared: Arc<Shared>,
    /// Something further out already runs inside the span.
    is_in_span: bool,
}

struct Shared {
    lookup: Arc<Identity>,
    /// A copy, since a slice of the client's buffer would keep the whole buffer alive.
    body: Box<[u8]>,
    headers: Option<Box<HeaderMap>>,
    deadline: Instant,
    span: Span,
    has_started: AtomicBool,
}

impl Request {
    pub(super) fn new(
        lookup: Arc<Identity>,
        body: &[u8],
        headers: Option<HeaderMap>,
        arrived: Instant,
    ) -> Self {
        let (service, name) = (&*lookup.service, &*lookup.name);
        let span = tracing::info_span!("lookup", service, lookup = name, outcome = Empty);
        let (body, deadline) = (body.into(), arrived + HANDLER_BOUND);
        let headers = headers.map(Box::new);
        let shared =
            Shared { lookup, body, headers, deadline, span, has_started: AtomicBool::new(false) };
        Self { shared: Arc::new(shared), is_in_span: false }
    }

    /// The service's name.
    pub fn service(&self) -> &str {
        &self.shared.lookup.service
    }

    /// The lookup's name.
    pub fn lookup(&self) -> &str {
        &self.shared.lookup.name
    }

    /// The request's bytes, as they came. They have not been checked yet.
    pub fn body(&self) -> &[u8] {
        &self.shared.body
    }

    /// The middleware lanes: each top-level key that starts with `_`, with its value as JSON text.
    pub fn lanes(&self) -> impl Iterator<Item = (String, &str)> {
        lanes::of(self.body()).map(|Lane { key, value, .. }| (key, value))
    }

    /// The JSON text of one lane, such as `_trace_context`.
    pub fn lane(&self, key: &str) -> Option<&str> {
        self.lanes().find(|(name, _)| name == key).map(|(_, value)| value)
    }

    /// The first value of one NATS header, such as `traceparent`. SDKs differ in how they capitalise
    /// a name, so another case will do if no header has exactly this one.
    pub fn header(&self, name: &str) -> Option<&str> {
        let headers = self.shared.headers.as_ref()?.iter();
        let (_, values) = headers
            .map(|(key, values)| (AsRef::<str>::as_ref(key), values))
            .filter(|(key, _)| key.eq_ignore_ascii_case(name))
            .min_by_key(|(key, _)| (*key != name, *key))?;
        Some(values.first()?.as_str())
    }

    /// When the request gets an error reply, and its handler and layers are cancelled.
    pub fn deadline(&self) -> Instant {
        self.shared.deadline
    }

    /// The request's `lookup` span. It has not been entered when the outermost layer's `call` runs,
    /// so that layer can still give it a remote parent.
    pub fn span(&self) -> &Span {
        &self.shared.span
    }

    pub(super) fn identity(&self) -> &Arc<Identity> {
        &self.shared.lookup
    }

    /// The outermost layer or handler gets the request's span, and the inner ones get none.
    /// Entering it again would take a handler out of any span that a layer has put around it.
    pub(super) fn span_to_enter(&mut self) -> Span {
        if std::mem::replace(&mut self.is_in_span, true) {
            Span::none()
        } else {
            self.span().clone()
        }
    }

    pub(super) fn mark_started(&self) {
        self.shared.has_started.store(true, Ordering::Relaxed);
    }

    /// Why this request has no answer at its deadline.
    pub(super) fn lateness(&self) -> Failure {
        let has_started = self.shared.has_started.load(Ordering::Relaxed);
        if has_started { Failure::TimedOut } else { Failure::Expired }
    }
}

/// It leaves out the body, which holds params.
impl fmt::Debug for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Request");
        fields.field("service", &self.service()).field("lookup", &self.lookup());
        fields.finish_non_exhaustive()
    }
}
