//! Builds a manifest from lookups' types alone.

use std::collections::BTreeMap;

use serde_json::Map;

use super::inspect::{self, Role};
use super::{BuildError, Declaration, LookupDetails, Manifest, Violation};
use crate::declare::lookup::LookupName;
use crate::declare::record::{LookupParams, LookupResult};

/// Collects a service's declarations. Made by [`Manifest::builder`].
#[derive(Debug)]
#[must_use = "call `build` to get the manifest"]
pub struct ManifestBuilder {
    service: String,
    lookups: Vec<Declaration>,
    field_details: BTreeMap<String, LookupDetails>,
    problems: Vec<Violation>,
}

impl Manifest {
    /// Starts the manifest of `service`. It needs no handler, no state and no runtime.
    ///
    /// ```
    /// # use triggers_core::{Lookup, LookupParams, LookupResult, Manifest};
    /// # #[derive(LookupParams)] struct BalanceParams { player_id: String }
    /// # #[derive(LookupResult)] struct Balance { cents: i64 }
    /// const BALANCE: Lookup<BalanceParams, Balance> = Lookup::new("balance");
    ///
    /// let manifest = Manifest::builder("wallet").declare(BALANCE).build()?;
    /// assert_eq!(manifest.runtime_lookups[0].params[0].name, "player_id");
    /// # Ok::<_, triggers_core::manifest::BuildError>(())
    /// ```
    pub fn builder(service: impl Into<String>) -> ManifestBuilder {
        ManifestBuilder {
            service: service.into(),
            lookups: Vec::new(),
            field_details: BTreeMap::new(),
            problems: Vec::new(),
        }
    }
}

impl ManifestBuilder {
    /// Declares a lookup. With a plain name, give the types: `.declare::<Params, Result>("name")`.
    pub fn declare<P: LookupParams, R: LookupResult>(
        mut self,
        lookup: impl LookupName<P, R>,
    ) -> Self {
        let name = lookup.into_name().into_owned();
        let mut details = |role, fields| inspect::details(&name, role, fields, &mut self.problems);
        let details = LookupDetails {
            params: details(Role::Param, P::FIELDS),
            result_fields: details(Role::ResultField, R::FIELDS),
            extra: Map::new(),
        };
        if details != LookupDetails::default() {
            self.field_details.insert(name.clone(), details);
        }
        self.lookups.push(Declaration {
            name,
            params: P::FIELDS.iter().map(Into::into).collect(),
            result_fields: R::FIELDS.iter().map(Into::into).collect(),
            extra: Map::new(),
        });
        self
    }

    /// Finishes the manifest. Its lookups are sorted by name, so that its hash does not depend on
    /// the order in which they were declared.
    ///
    /// # Errors
    ///
    /// With every problem at once: names outside `[A-Za-z0-9_-]{1,128}`, names used twice, and a
    /// field whose serde impls use another type than the declared one.
    pub fn build(mut self) -> Result<Manifest, BuildError> {
        self.lookups.sort_by(|a, b| a.name.cmp(&b.name));
        let manifest = Manifest {
            service: self.service,
            supports_nodes: vec!["lookup".to_owned()],
            runtime_lookups: self.lookups,
            field_details: self.field_details,
            extra: Map::new(),
        };
        let mut problems = manifest.violations();
        problems.extend(self.problems);
        problems.dedup();
        if problems.is_empty() {
            Ok(manifest)
        } else {
            Err(BuildError::new("service", &manifest.service, problems))
        }
    }
}
