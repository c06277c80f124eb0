//! Tells apart values of parsed files that are equal, and written in different places.

use serde_json::Value;

/// Names one value, for as long as the document that holds it is neither changed nor dropped.
///
/// A `$ref` resolves to a plain `&Value`, so an id has to be found from nothing but that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ValueId(usize);

impl ValueId {
    pub fn of(value: &Value) -> Self {
        Self(std::ptr::from_ref(value).addr())
    }
}
