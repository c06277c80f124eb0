//! A service's [`Manifest`] says which lookups it answers, with their params and results.
//!
//! Get one from the `manifest()` that [`#[lookups]`](crate::lookups) writes, or read any SDK's with
//! serde. [`Manifest::assert_fresh`] keeps a committed copy in step with the code.

mod builder;
mod contract;
mod details;
mod fresh;
mod inspect;
mod json;
mod violation;

use std::collections::BTreeMap;
use std::fmt;

pub use builder::ManifestBuilder;
#[cfg(any(feature = "flow", feature = "client"))]
pub(crate) use contract::bad_name;
pub use details::{FieldDetails, LookupDetails};
pub use json::is_key;
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};
pub use violation::{BuildError, Violation};

use crate::declare::field_type::FieldType;
use crate::declare::wire::InputField;

/// What a service advertises. It implements serde's `Serialize` and `Deserialize`.
///
/// Reading is lenient, so that a faulty manifest can be reported on: see
/// [`violations`](Self::violations).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Manifest {
    /// The service's name, as it stands in subjects. It is empty if a manifest that was read does
    /// not give it, as another SDK's may not.
    pub service: String,
    /// The node kinds that the service can call. Every SDK lists `lookup`.
    pub supports_nodes: Vec<String>,
    /// The lookups that it answers.
    pub runtime_lookups: Vec<Declaration>,
    /// What its fields' values mean, by the lookup's name. The contract has no such key, so another
    /// SDK's manifest says nothing here.
    pub field_details: BTreeMap<String, LookupDetails>,
    /// Keys that this SDK does not model, kept as they were read.
    pub extra: Map<String, Value>,
}

/// One lookup of a manifest.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Declaration {
    /// The lookup's name, as it stands in subjects.
    pub name: String,
    /// What a request must carry.
    pub params: Vec<Field>,
    /// What a `found: true` reply carries.
    pub result_fields: Vec<Field>,
    /// Keys that this SDK does not model, kept as they were read.
    pub extra: Map<String, Value>,
}

/// One param or result field of a manifest: an owned [`InputField`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Field {
    /// The key on the wire.
    pub name: String,
    /// The declared type.
    pub ty: DeclaredType,
    /// An absent key reads as false.
    pub required: bool,
    /// Keys that this SDK does not model, kept as they were read.
    pub extra: Map<String, Value>,
}

/// The `type` of a manifest's field.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DeclaredType {
    /// One of the contract's four.
    Scalar(FieldType),
    /// Any other name, which the contract forbids.
    Unknown(String),
}

impl Manifest {
    /// The lookup with this name.
    pub fn lookup(&self, name: &str) -> Option<&Declaration> {
        self.runtime_lookups.iter().find(|lookup| lookup.name == name)
    }

    /// SHA-256 of the manifest's compact JSON with sorted keys and no `field_details`, in hex.
    ///
    /// It changes exactly when the service must register again. The contract does not define the
    /// hash, so no other SDK's equals it.
    pub fn hash(&self) -> String {
        let registered = Self { field_details: BTreeMap::new(), ..self.clone() };
        let mut json = registered.to_value();
        json.sort_all_objects();
        Sha256::digest(json.to_string()).iter().map(|byte| format!("{byte:02x}")).collect()
    }

    fn to_value(&self) -> Value {
        serde_json::to_value(self).expect("a manifest has only string keys")
    }
}

/// Shows the manifest as indented JSON.
impl fmt::Display for Manifest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&serde_json::to_string_pretty(self).map_err(|_| fmt::Error)?)
    }
}

impl From<&InputField> for Field {
    fn from(field: &InputField) -> Self {
        Self {
            name: field.name.to_owned(),
            ty: DeclaredType::Scalar(field.ty),
            required: field.required,
            extra: Map::new(),
        }
    }
}

impl DeclaredType {
    /// The type, if the contract has it.
    pub fn scalar(&self) -> Option<FieldType> {
        match self {
            Self::Scalar(ty) => Some(*ty),
            Self::Unknown(_) => None,
        }
    }

    /// The name that the manifest gives.
    pub fn name(&self) -> &str {
        match self {
            Self::Scalar(ty) => ty.name(),
            Self::Unknown(name) => name,
        }
    }
}

impl fmt::Display for DeclaredType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
