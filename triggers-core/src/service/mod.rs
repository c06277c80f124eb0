//! Registers handlers and answers their requests, in process or over NATS.

mod builder;
mod handler;
mod log;
mod lookup;
mod responder;
mod serve;

use std::fmt;
use std::sync::Arc;

pub use builder::ServiceBuilder;
pub use handler::{Handler, HandlerWith};
pub use responder::ServeError;
pub use serve::{Running, ServeOptions};

use self::lookup::{Lookup, Progress};
use crate::manifest::Manifest;
use crate::wire::lanes::Lanes;
use crate::wire::reply;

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
    lookups: Arc<[Arc<Lookup>]>,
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

    /// Answers one request body in process, by the path that NATS requests take.
    ///
    /// Every failure is an error reply: an unknown lookup, a bad request, a handler's error or
    /// panic, or a handler that is still running after one second, which is cancelled.
    ///
    /// # Panics
    ///
    /// If the handler has to wait and this is not a tokio runtime with timers enabled.
    pub async fn answer(&self, lookup: &str, request: &[u8]) -> Vec<u8> {
        let Some(lookup) = self.find(lookup) else {
            let text =
                format!("service {:?} has no lookup named {lookup:?}", self.manifest.service);
            return Lanes::of(request).attach(reply::error(&text));
        };
        let reply = match lookup.begin(request) {
            Progress::Answered(reply) => reply,
            Progress::Waiting(call) => lookup.finish(call).await,
        };
        Lanes::of(request).attach(reply)
    }

    fn find(&self, name: &str) -> Option<&Lookup> {
        let index = self.lookups.binary_search_by(|lookup| lookup.name().cmp(name)).ok()?;
        Some(&self.lookups[index])
    }
}

impl fmt::Debug for Service {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Service").field("manifest", &self.manifest).finish_non_exhaustive()
    }
}
