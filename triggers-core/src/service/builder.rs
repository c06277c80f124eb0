//! Registration.

use std::sync::Arc;

use serde_json::Map;

use super::Service;
use super::handler::{Handler, HandlerWith};
use super::lookup::Lookup;
use crate::record::{LookupParams, LookupResult};
use crate::manifest::{BuildError, Declaration, Manifest};

/// Collects a service's lookups. Made by [`Service::builder`].
#[must_use = "call `build` to get the service"]
pub struct ServiceBuilder {
    name: String,
    lookups: Vec<(Declaration, Lookup)>,
}

// rustc quotes the line of a bound in its errors, so the comments there are for authors.
impl ServiceBuilder {
    pub(super) fn new(name: String) -> Self {
        Self { name, lookups: Vec::new() }
    }

    /// Registers an `async fn(P) -> Answer<R>`. The declaration comes from `P` and `R`.
    pub fn lookup<P: LookupParams, R: LookupResult, Fut: Send>(
        mut self,
        name: impl Into<String>,
        handler: impl Handler<P, R, Fut>, // takes one params struct, even an empty one; for state too, call `lookup_with`
    ) -> Self {
        let declaration = Declaration {
            name: name.into(),
            params: P::FIELDS.iter().map(Into::into).collect(),
            result_fields: R::FIELDS.iter().map(Into::into).collect(),
            extra: Map::new(),
        };
        let lookup = Lookup::new(&self.name, &declaration.name, handler);
        self.lookups.push((declaration, lookup));
        self
    }

    /// Registers an `async fn(S, P) -> Answer<R>`. Each call gets a clone of `state`, so put
    /// anything large in an `Arc`.
    pub fn lookup_with<S, P: LookupParams, R: LookupResult, Fut: Send>(
        self,
        name: impl Into<String>,
        state: S,
        handler: impl HandlerWith<S, P, R, Fut>, // async fn(State, Params); with no state, call `lookup`
    ) -> Self
    where
        S: Clone + Send + Sync + 'static, // each call gets a clone, so pass an `Arc` of the state
    {
        self.lookup(name, handler.__with(state))
    }

    /// Finishes the service.
    ///
    /// # Errors
    ///
    /// With every problem at once: names outside `[A-Za-z0-9_-]{1,128}`, and names used twice.
    pub fn build(mut self) -> Result<Service, BuildError> {
        self.lookups.sort_by(|(a, _), (b, _)| a.name.cmp(&b.name));
        let (runtime_lookups, lookups): (Vec<_>, Vec<_>) = self.lookups.into_iter().unzip();
        let manifest = Manifest {
            service: self.name,
            supports_nodes: vec!["lookup".to_owned()],
            runtime_lookups,
            extra: Map::new(),
        };
        let mut problems = manifest.violations();
        problems.dedup();
        if !problems.is_empty() {
            return Err(BuildError::new("service", &manifest.service, problems));
        }
        Ok(Service {
            manifest: Arc::new(manifest),
            lookups: lookups.into_iter().map(Arc::new).collect(),
        })
    }
}
