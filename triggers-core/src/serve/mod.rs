//! Register handlers with [`Service::builder`], or with the `builder` that
//! [`#[lookups]`](crate::lookups) writes. Then [`Service::serve`] answers over NATS, until
//! [`Running::shutdown`].
//!
//! [`Request`], [`Reply`] and [`Route`] are for tower layers. The traits here say what a handler
//! must be, and you need not name them.

mod builder;
mod endpoint;
mod failure;
mod handler;
mod identity;
mod layer;
mod long_polls;
mod meters;
mod progress;
mod registered;
mod reply;
mod request;
mod responder;
mod serving;
mod threads;

use std::fmt;
use std::sync::Arc;

use futures_util::future::BoxFuture;

use async_nats::HeaderMap;
pub use builder::ServiceBuilder;
pub use endpoint::deadline;
pub use handler::{
    Answers, BlockingHandler, ErrorOfHandler, FailsWith, Handler, HandlerWith, TakesParams,
    TakesStateAndParams,
};
pub use layer::Route;
pub use reply::Reply;
pub use request::Request;
pub use responder::ServeError;
pub use serving::{Readiness, Running, ServeOptions};

use self::meters::Outcome;
use self::registered::Registered;
use crate::declare::call_error::{CallError, CallErrorKind};
use crate::declare::lookup::LookupName;
use crate::declare::manifest::Manifest;
use crate::declare::record::{CallableParams, CallableResult};
use crate::declare::wire::{self, lanes};

/// A named set of lookups. Cloning it is cheap.
///
/// ```
/// use triggers_core::{Answer, LookupParams, LookupResult, Service};
///
/// #[derive(LookupParams)]
/// struct PresenceParams {
///     player_id: String,
/// }
///
/// #[derive(LookupResult)]
/// struct PresenceResult {
///     is_active: bool,
/// }
///
/// async fn presence(params: PresenceParams) -> Answer<PresenceResult> {
///     Ok((params.player_id == "ada").then_some(PresenceResult { is_active: true }))
/// }
///
/// # #[tokio::main]
/// # async fn main() -> Result<(), Box<dyn std::error::Error>> {
/// let service = Service::builder("players").lookup("presence", presence).build()?;
/// let reply = service.answer("presence", br#"{"params":{"player_id":"ada"}}"#).await;
/// assert_eq!(reply, br#"{"found":true,"fields":{"is_active":true}}"#);
/// # Ok(())
/// # }
/// ```
#[derive(Clone)]
pub struct Service {
    manifest: Arc<Manifest>,
    /// In the manifest's order, which is by name.
    lookups: Arc<[Registered]>,
}

impl Service {
    /// Starts a service. Its name is part of every subject that it answers on.
    pub fn builder(name: impl Into<String>) -> ServiceBuilder {
        ServiceBuilder::new(name.into())
    }

    /// What this service advertises.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// Calls a lookup in process, through its layers and the real codec. It is for tests.
    ///
    /// # Errors
    ///
    /// As a `Client`'s call would fail, but for the network's own reasons.
    // An `async fn` would repeat a missing `callable` at the argument, the call and the `await`.
    pub fn call<P: CallableParams, R: CallableResult>(
        &self,
        lookup: impl LookupName<P, R>,
        params: &P,
    ) -> BoxFuture<'_, Result<Option<R>, CallError>> {
        let (name, request) = (lookup.into_name(), params.to_request());
        Box::pin(async move {
            let call = async {
                let lookup = self.find(&name).ok_or(CallErrorKind::NoResponder)?;
                R::from_reply(&lookup.answer(&request?, None).await)
            };
            call.await.map_err(|error| error.in_call_to(&self.manifest.service, &name))
        })
    }

    /// Answers one request body in process. The handler runs in the task that awaits this, and in
    /// every other way as it does for a request over NATS.
    ///
    /// Every failure is an error reply: an unknown lookup, a bad request, a handler's error or
    /// panic, or a handler that is still running after one second, which is cancelled.
    pub async fn answer(&self, lookup: &str, request: &[u8]) -> Vec<u8> {
        self.answer_with_headers(lookup, request, None).await
    }

    pub(crate) async fn answer_with_headers(
        &self,
        lookup: &str,
        request: &[u8],
        headers: Option<HeaderMap>,
    ) -> Vec<u8> {
        if let Some(lookup) = self.find(lookup) {
            return lookup.answer(request, headers).await;
        }
        let text = format!("service {:?} has no lookup named {lookup:?}", self.manifest.service);
        let mut reply = wire::reply::error(&text, Outcome::Error.label());
        lanes::attach(&lanes::to_send_back(request), &mut reply);
        reply
    }

    fn find(&self, name: &str) -> Option<&Registered> {
        let index = self.lookups.binary_search_by(|lookup| (*lookup.identity.name).cmp(name));
        Some(&self.lookups[index.ok()?])
    }
}

impl fmt::Debug for Service {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Service").field("manifest", &self.manifest).finish_non_exhaustive()
    }
}
