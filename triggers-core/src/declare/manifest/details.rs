//! What a field's values mean: an enum's values, and an adapter's format.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use super::Manifest;

/// The details of one lookup's fields, by each field's name on the wire.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct LookupDetails {
    /// The params that have details.
    pub params: BTreeMap<String, FieldDetails>,
    /// The result fields that have details.
    pub result_fields: BTreeMap<String, FieldDetails>,
    /// Keys that this SDK does not model, kept as they were read.
    pub extra: Map<String, Value>,
}

/// What a field's values mean, beyond its declared type.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FieldDetails {
    /// An enum's values as they stand on the wire: those that a param accepts, or those that a
    /// result sends. It is empty if the field is not an enum.
    pub values: Vec<Value>,
    /// The number of each variant of an enum that travels as an `int`, by its name in Rust. Without
    /// it, two variants could swap their numbers and leave `values` as it was.
    pub variants: BTreeMap<String, Value>,
    /// Whether the enum has a catch-all, and so reads a value that is not among `values`.
    pub catch_all: bool,
    /// Whether the enum can also send a value that is not among `values`, because one of its
    /// variants holds data.
    pub open: bool,
    /// The name that an adapter gives to its format, such as `unix-millis`.
    pub format: Option<String>,
    /// Keys that this SDK does not model, kept as they were read.
    pub extra: Map<String, Value>,
}

impl Manifest {
    /// The details of a lookup's param, if the manifest has any.
    pub fn param_details(&self, lookup: &str, param: &str) -> Option<&FieldDetails> {
        self.field_details.get(lookup)?.params.get(param)
    }

    /// The details of a lookup's result field, if the manifest has any.
    pub fn result_details(&self, lookup: &str, field: &str) -> Option<&FieldDetails> {
        self.field_details.get(lookup)?.result_fields.get(field)
    }
}
