//! Registration.

use std::fmt;
use std::sync::Arc;

use futures_util::TryFutureExt;
use tower_layer::Layer;

use super::endpoint::Endpoint;
use super::handler::{BlockingHandler, Handler, HandlerWith};
use super::layer::{self, Route};
use super::{Registered, Reply, Request, Service};
use crate::declare::answer::LookupError;
use crate::declare::lookup::LookupName;
use crate::declare::manifest::{BuildError, Manifest, ManifestBuilder, Violation};
use crate::declare::record::{LookupParams, LookupResult};

/// Collects a service's lookups. Made by [`Service::builder`].
///
/// Each method takes a [`Lookup`](crate::Lookup) or a plain name.
#[must_use = "call `build` to get the service"]
pub struct ServiceBuilder {
    name: String,
    manifest: ManifestBuilder,
    lookups: Vec<Registered>,
    has_unused_layer: bool,
}

// rustc quotes the line of a bound in its errors, so the comments there are for authors.
impl ServiceBuilder {
    pub(super) fn new(name: String) -> Self {
        let manifest = Manifest::builder(&name);
        Self { name, manifest, lookups: Vec::new(), has_unused_layer: false }
    }

    /// Registers an `async fn(P) -> Answer<R>`. The declaration comes from `P` and `R`.
    ///
    /// Each call is a task of the runtime that calls `serve`, so it must not block.
    pub fn lookup<P: LookupParams, R: LookupResult, Fut: Send>(
        self,
        name: impl LookupName<P, R>,
        handler: impl Handler<P, R, Fut>,
    ) -> Self {
        fn endpoint<P, R, Fut: Send, H: Handler<P, R, Fut>>(handler: H) -> Endpoint
        where
            P: LookupParams,
            R: LookupResult,
        {
            Endpoint::of_async(move |params| H::__answer(handler(params)))
        }
        self.register(name, endpoint(handler))
    }

    /// Registers an `async fn(S, P) -> Answer<R>`. Each call gets a clone of `state`, so put
    /// anything large in an `Arc`.
    pub fn lookup_with<S, P: LookupParams, R: LookupResult, Fut: Send>(
        self,
        name: impl LookupName<P, R>,
        state: S,
        handler: impl HandlerWith<S, P, R, Fut>,
    ) -> Self
    where
        S: Clone + Send + Sync + 'static, // each call gets a clone, so pass an `Arc` of the state
    {
        self.lookup(name, handler.__with(state))
    }

    /// Registers a plain `fn(S, P) -> Answer<R>`, which runs on the runtime's blocking pool.
    ///
    /// It cannot be cancelled. At the [`deadline`](super::deadline) its caller gets an error, and
    /// the handler runs on to its end.
    pub fn lookup_blocking<S, P: LookupParams, R: LookupResult>(
        self,
        name: impl LookupName<P, R>,
        state: S,
        handler: impl BlockingHandler<S, P, R>,
    ) -> Self
    where
        S: Clone + Send + Sync + 'static, // each call gets a clone, so pass an `Arc` of the state
    {
        self.register(name, Endpoint::of_blocking(move |params| handler(state.clone(), params)))
    }

    /// [`lookup`](Self::lookup), for a handler with an error type of its own, such as
    /// `anyhow::Error`. The error is converted as `?` would convert it.
    pub fn try_lookup<P: LookupParams, R: LookupResult, E: Into<LookupError> + 'static, Fut>(
        self,
        name: impl LookupName<P, R>,
        handler: impl Fn(P) -> Fut + Send + Sync + 'static,
    ) -> Self
    where
        Fut: Future<Output = Result<Option<R>, E>> + Send + 'static,
    {
        self.register(name, Endpoint::of_async(move |params| handler(params).err_into()))
    }

    /// [`lookup_with`](Self::lookup_with), for a handler with an error type of its own.
    pub fn try_lookup_with<
        S,
        P: LookupParams,
        R: LookupResult,
        E: Into<LookupError> + 'static,
        Fut,
    >(
        self,
        name: impl LookupName<P, R>,
        state: S,
        handler: impl Fn(S, P) -> Fut + Send + Sync + 'static,
    ) -> Self
    where
        S: Clone + Send + Sync + 'static, // each call gets a clone, so pass an `Arc` of the state
        Fut: Future<Output = Result<Option<R>, E>> + Send + 'static,
    {
        self.try_lookup(name, move |params| handler(state.clone(), params))
    }

    /// [`lookup_blocking`](Self::lookup_blocking), for a handler with an error type of its own.
    pub fn try_lookup_blocking<S, P: LookupParams, R: LookupResult, E: Into<LookupError>>(
        self,
        name: impl LookupName<P, R>,
        state: S,
        handler: impl Fn(S, P) -> Result<Option<R>, E> + Send + Sync + 'static,
    ) -> Self
    where
        S: Clone + Send + Sync + 'static, // each call gets a clone, so pass an `Arc` of the state
    {
        self.lookup_blocking(name, state, move |state, params| {
            handler(state, params).map_err(Into::into)
        })
    }

    /// Puts a tower layer around each lookup that is registered so far, as axum's `layer` does. So
    /// call it last to wrap every lookup. The layer that is added last sees a request first.
    ///
    /// Each lookup gets a service of its own, so `ConcurrencyLimitLayer` limits each one, and
    /// `GlobalConcurrencyLimitLayer` limits them together. A layer's error is treated as a
    /// handler's is, and the time that a request spends in layers counts towards its one second.
    pub fn layer<L: Layer<Route>>(mut self, layer: L) -> Self
    where
        L::Service: tower_service::Service<
                Request,
                Response = Reply,
                Error: Into<LookupError>,
                Future: Send,
            >,
        L::Service: Clone + Send + Sync + 'static,
    {
        self.has_unused_layer |= self.lookups.is_empty();
        for lookup in &mut self.lookups {
            lookup.endpoint = layer::endpoint_of(layer.layer(Route(lookup.endpoint.clone())));
        }
        self
    }

    /// Finishes the service.
    ///
    /// # Errors
    ///
    /// With every problem at once: names outside `[A-Za-z0-9_-]{1,128}`, names used twice, and a
    /// layer that wraps nothing.
    pub fn build(mut self) -> Result<Service, BuildError> {
        let manifest = self.manifest.build();
        if self.has_unused_layer {
            let mut problems = manifest.err().map_or(Vec::new(), |error| error.problems().to_vec());
            let message = "a layer wraps the lookups that are registered before it, and this one \
                           has none; call `layer` after them";
            problems.push(Violation::new("layer_unused", message));
            return Err(BuildError::new("service", &self.name, problems));
        }
        self.lookups.sort_by(|a, b| a.identity.name.cmp(&b.identity.name));
        Ok(Service { manifest: Arc::new(manifest?), lookups: self.lookups.into() })
    }

    fn register<P: LookupParams, R: LookupResult>(
        mut self,
        name: impl LookupName<P, R>,
        endpoint: Endpoint,
    ) -> Self {
        let name = name.into_name();
        self.lookups.push(Registered::new(&self.name, &name, endpoint));
        self.manifest = self.manifest.declare::<P, R>(name);
        self
    }
}

impl fmt::Debug for ServiceBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ServiceBuilder").field("manifest", &self.manifest).finish_non_exhaustive()
    }
}
