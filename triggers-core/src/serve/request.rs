//! One request, as a layer sees it.

use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use async_nats::HeaderMap;
use tracing::Span;

use super::identity::Identity;
use super::progress::Progress;
use crate::declare::wire::lanes::{self, Lane};

/// The contract fixes this for every SDK, and no caller waits longer.
pub(super) const HANDLER_BOUND: Duration = Duration::from_secs(1);

/// About what async-nats takes to hold a header, beside its text.
const BYTES_PER_HEADER: usize = 200;

/// One request, as a [layer](super::ServiceBuilder::layer) sees it. Cloning it is cheap.
#[derive(Clone)]
pub struct Request {
    received: Arc<Received>,
    span: Span,
    /// Something further out already runs inside the span.
    is_in_span: bool,
}

/// All of a request but its span, which would call the program's subscriber wherever it is dropped.
pub(super) struct Received {
    pub(super) lookup: Arc<Identity>,
    /// A copy, since a slice of async-nats's buffer would keep the whole buffer alive.
    pub(super) body: Box<[u8]>,
    headers: Option<Box<HeaderMap>>,
    pub(super) arrived: Instant,
    pub(super) deadline: Instant,
    pub(super) progress: Progress,
}

impl Received {
    pub(super) fn new(
        lookup: Arc<Identity>,
        body: &[u8],
        headers: Option<HeaderMap>,
        arrived: Instant,
    ) -> Arc<Self> {
        Arc::new(Self {
            lookup,
            body: body.into(),
            headers: headers.map(Box::new),
            arrived,
            deadline: arrived + HANDLER_BOUND,
            progress: Progress::default(),
        })
    }

    /// The memory that its body and its headers hold.
    pub(super) fn bytes(&self) -> usize {
        let mut bytes = self.body.len();
        for (name, values) in self.headers.iter().flat_map(|headers| headers.iter()) {
            let texts = values.iter().map(|value| value.as_str().len() + BYTES_PER_HEADER);
            bytes += AsRef::<str>::as_ref(name).len() + texts.sum::<usize>();
        }
        bytes
    }
}

impl Request {
    pub(super) fn new(received: Arc<Received>) -> Self {
        Self { span: received.lookup.new_span(), received, is_in_span: false }
    }

    /// The service's name.
    pub fn service(&self) -> &str {
        &self.received.lookup.service
    }

    /// The lookup's name.
    pub fn lookup(&self) -> &str {
        &self.received.lookup.name
    }

    /// The request's bytes, as they came. They have not been checked yet.
    pub fn body(&self) -> &[u8] {
        &self.received.body
    }

    /// The middleware lanes: each top-level key that starts with `_`, with its value as JSON text.
    pub fn lanes(&self) -> impl Iterator<Item = (String, &str)> {
        lanes::of(self.body(), str::to_owned).map(|Lane { key, value, .. }| (key, value))
    }

    /// The JSON text of one lane, such as `_trace_context`.
    pub fn lane(&self, key: &str) -> Option<&str> {
        let mut lanes = lanes::of(self.body(), |name| name == key);
        lanes.find(|lane| lane.key).map(|lane| lane.value)
    }

    /// The first value of one NATS header, such as `traceparent`. SDKs differ in how they
    /// capitalise a name, so another case will do if no header has exactly this one.
    pub fn header(&self, name: &str) -> Option<&str> {
        let headers = self.received.headers.as_ref()?.iter();
        let (_, values) = headers
            .map(|(key, values)| (AsRef::<str>::as_ref(key), values))
            .filter(|(key, _)| key.eq_ignore_ascii_case(name))
            .min_by_key(|(key, _)| (*key != name, *key))?;
        Some(values.first()?.as_str())
    }

    /// When the request gets an error reply, and its handler and layers are cancelled.
    pub fn deadline(&self) -> Instant {
        self.received.deadline
    }

    /// The request's `lookup` span. It has not been entered when the outermost layer's `call` runs,
    /// so that layer can still give it a remote parent.
    pub fn span(&self) -> &Span {
        &self.span
    }

    pub(super) fn identity(&self) -> &Arc<Identity> {
        &self.received.lookup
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

    pub(super) fn arrived(&self) -> Instant {
        self.received.arrived
    }

    pub(super) fn progress(&self) -> &Progress {
        &self.received.progress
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

/// The time by tokio's clock, so that a deadline follows it in a test that has paused it.
pub(super) fn now() -> Instant {
    tokio::time::Instant::now().into_std()
}
