//! One row of a derived struct's `FIELDS`.

use std::fmt;
use std::hash::{Hash, Hasher};

use serde_core::ser::{Serialize, SerializeStruct, Serializer};

use super::shape::Shape;
use crate::declare::field_type::FieldType;

/// One entry of a derived `FIELDS` list. It serializes as the manifest's `{name, type, required}`.
#[derive(Clone, Copy)]
pub struct InputField {
    /// The key on the wire.
    pub name: &'static str,
    /// The declared type.
    pub ty: FieldType,
    /// False only for a result field that is an `Option`.
    pub required: bool,
    /// How the field is read and written. The codec walks the very list that is the declaration.
    pub(crate) shape: &'static Shape,
}

impl InputField {
    fn declaration(&self) -> (&str, FieldType, bool) {
        (self.name, self.ty, self.required)
    }
}

impl PartialEq for InputField {
    fn eq(&self, other: &Self) -> bool {
        self.declaration() == other.declaration()
    }
}

impl Eq for InputField {}

impl Hash for InputField {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.declaration().hash(state);
    }
}

impl fmt::Debug for InputField {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("InputField");
        fields.field("name", &self.name).field("ty", &self.ty).field("required", &self.required);
        fields.finish()
    }
}

impl Serialize for InputField {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut field =
            serializer.serialize_struct("InputField", 2 + usize::from(self.required))?;
        field.serialize_field("name", self.name)?;
        field.serialize_field("type", &self.ty)?;
        if self.required {
            field.serialize_field("required", &true)?;
        } else {
            field.skip_field("required")?;
        }
        field.end()
    }
}
