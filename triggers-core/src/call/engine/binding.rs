//! Where a param's value comes from.

use crate::declare::field_type::FieldType;

/// The fields that flow through a flow's nodes.
pub type Record = serde_json::Map<String, serde_json::Value>;

/// Where a param's value comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Binding {
    /// A field of the record.
    Field(String),
    /// A CEL expression over the record's fields. One that the record lacks is `null`.
    Cel(String),
    /// A CEL expression, with the declared types of some of the fields that it reads.
    TypedCel(String, Vec<(String, FieldType)>),
}

impl Binding {
    /// `{field: NAME}`.
    pub fn field(name: impl Into<String>) -> Self {
        Self::Field(name.into())
    }

    /// `{cel: EXPRESSION}`.
    ///
    /// JSON does not say whether `5` is an int or a double. A node cannot be built if its value
    /// would depend on that, as in `a / b`; use [`typed_cel`](Self::typed_cel) then.
    pub fn cel(expression: impl Into<String>) -> Self {
        Self::Cel(expression.into())
    }

    /// An expression, and the types of fields that it reads. Each of those must be on the record.
    ///
    /// ```
    /// use triggers_core::FieldType::Double;
    /// use triggers_core::engine::Binding;
    ///
    /// let share = Binding::typed_cel("amount / parts", [("amount", Double), ("parts", Double)]);
    /// ```
    pub fn typed_cel<'a>(
        expression: impl Into<String>,
        fields: impl IntoIterator<Item = (&'a str, FieldType)>,
    ) -> Self {
        let fields = fields.into_iter().map(|(name, ty)| (name.to_owned(), ty));
        Self::TypedCel(expression.into(), fields.collect())
    }
}
