//! Lets a program add lanes and headers to its requests.

use std::fmt;
use std::sync::Arc;

use async_nats::{HeaderMap, HeaderName, HeaderValue};
use serde_core::Serialize;

use super::message::Message;
use crate::declare::call_error::{CallError, CallErrorKind};

type Hook = dyn Fn(&mut Request<'_>) + Send + Sync;

/// A client's hooks, in the order in which they run.
#[derive(Clone, Default)]
pub(crate) struct Hooks(Vec<Arc<Hook>>);

/// A request that is about to be sent, as [`on_request`](super::Client::on_request) sees it.
///
/// A lane or a header that cannot be sent fails the call with [`CallErrorKind::InvalidParams`].
pub struct Request<'a> {
    service: &'a str,
    lookup: &'a str,
    /// Each key and value, as JSON text.
    lanes: Vec<(String, String)>,
    headers: Option<HeaderMap>,
    refusal: Option<String>,
}

impl Hooks {
    pub(super) fn push(&mut self, hook: Arc<Hook>) {
        self.0.push(hook);
    }

    /// `body` is `{"params":{..}}`.
    pub(super) fn apply(
        &self,
        service: &str,
        lookup: &str,
        mut body: Vec<u8>,
    ) -> Result<Message, CallError> {
        let mut request =
            Request { service, lookup, lanes: Vec::new(), headers: None, refusal: None };
        for hook in &self.0 {
            hook(&mut request);
        }
        if let Some(refusal) = request.refusal {
            return Err(CallError::new(CallErrorKind::InvalidParams, refusal));
        }
        for (key, value) in request.lanes {
            let _closing_brace = body.pop();
            body.extend_from_slice(format!(",{key}:{value}}}").as_bytes());
        }
        Ok(Message { body, headers: request.headers })
    }
}

impl Request<'_> {
    /// The service's name.
    pub fn service(&self) -> &str {
        self.service
    }

    /// The lookup's name.
    pub fn lookup(&self) -> &str {
        self.lookup
    }

    /// Sets a middleware lane: a top-level key that starts with `_`, such as `_trace_context`.
    /// `value` is sent as JSON, and replaces any earlier value of that lane.
    pub fn set_lane(&mut self, key: &str, value: impl Serialize) {
        if !key.starts_with('_') {
            return self.refuse(format!("the lane {key:?} must start with `_`"));
        }
        match serde_json::to_string(&value) {
            Ok(value) => {
                let key = serde_json::Value::from(key).to_string();
                self.lanes.retain(|(earlier, _)| *earlier != key);
                self.lanes.push((key, value));
            }
            Err(error) => self.refuse(format!("the lane {key:?} cannot be sent as JSON: {error}")),
        }
    }

    /// Sets a NATS header, such as `traceparent`, and replaces any earlier value of it.
    pub fn set_header(&mut self, name: impl AsRef<str>, value: impl AsRef<str>) {
        let name = name.as_ref();
        match (name.parse::<HeaderName>(), value.as_ref().parse::<HeaderValue>()) {
            (Ok(header), Ok(value)) if !name.is_empty() => {
                self.headers.get_or_insert_default().insert(header, value);
            }
            (_, Ok(_)) => self.refuse(format!(
                "{name:?} cannot name a header; use printable ASCII with no space or `:`"
            )),
            (_, Err(_)) => self.refuse(format!(
                "the value of the header {name:?} has a line break; encode it, or use a lane"
            )),
        }
    }

    fn refuse(&mut self, reason: String) {
        self.refusal.get_or_insert(reason);
    }
}

/// It leaves out the lanes and the headers, which may hold credentials.
impl fmt::Debug for Request<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Request");
        fields.field("service", &self.service).field("lookup", &self.lookup);
        fields.finish_non_exhaustive()
    }
}
