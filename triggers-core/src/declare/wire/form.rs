//! What is known of a type that travels in one way, apart from the code that reads or writes it.

use std::fmt;

use super::values::Values;
use crate::declare::field_type::FieldType;

/// Lists an enum's values. It gives `None` if they cannot be known.
pub type ListValues = fn() -> Option<Values>;

/// Asks a type's `Deserialize` what it wants.
pub type AskWanted = fn() -> Wanted;

/// What is known of a type on one route.
#[derive(Clone, Copy)]
pub struct Form {
    pub(crate) ty: FieldType,
    pub(crate) expected: Expected,
    /// It is one of the standard library's scalars, and nothing converts it.
    pub(crate) is_standard: bool,
    /// It stands in for a scalar that has been refused, so no rule is asked of it again.
    pub(crate) is_stand_in: bool,
    /// It is built straight from the value inside it, and none of its own code runs.
    pub(crate) is_wrapped: bool,
    /// It is, or holds, a nutype that would be built without its validation.
    pub(crate) skips_validation: bool,
    /// It is an enum that does not read one of the names that it sends.
    pub(crate) has_split_names: bool,
    #[cfg_attr(not(feature = "manifest"), expect(dead_code, reason = "a manifest reads it"))]
    pub(crate) format: Option<&'static str>,
    pub(crate) values: Option<ListValues>,
    pub(crate) wanted: Option<AskWanted>,
}

impl Form {
    /// `must_be` completes the sentence "param `x` must be ..".
    pub(crate) const fn new(ty: FieldType, must_be: &'static str) -> Self {
        Self {
            ty,
            expected: Expected { must_be, judged_by: None, values: None },
            is_standard: false,
            is_stand_in: false,
            is_wrapped: false,
            skips_validation: false,
            has_split_names: false,
            format: None,
            values: None,
            wanted: None,
        }
    }

    /// Has a refused request's error name `T`, whose own code judges the value.
    pub(crate) const fn judged_by<T>(mut self) -> Self {
        self.expected.judged_by = Some(std::any::type_name::<T>);
        self.expected.values = None;
        self
    }

    /// Has an error that would name a type name `T`, which is the one that the field has.
    pub(crate) const fn known_as<T>(mut self) -> Self {
        if self.expected.judged_by.is_some() {
            self.expected.judged_by = Some(std::any::type_name::<T>);
        }
        self
    }

    /// Adds what a derive has found out about a type, and its route could not.
    pub(crate) const fn with(
        mut self,
        values: Option<ListValues>,
        wanted: Option<AskWanted>,
    ) -> Self {
        if values.is_some() {
            (self.values, self.expected.values) = (values, values);
        }
        if wanted.is_some() {
            self.wanted = wanted;
        }
        self
    }
}

/// What a type's `Deserialize` asks for.
pub struct Wanted {
    #[cfg_attr(not(feature = "manifest"), expect(dead_code, reason = "a manifest reads it"))]
    pub(crate) rust_type: &'static str,
    pub(crate) kind: WantedKind,
    /// The names that a derived enum lists.
    pub(crate) variants: &'static [&'static str],
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum WantedKind {
    Scalar(FieldType),
    /// A struct, a list, a map or nothing at all.
    NotFlat,
    /// It does not say, as with `deserialize_any`.
    Unknown,
}

/// Completes the sentence "param `x` must be ..".
#[derive(Clone, Copy)]
pub(crate) struct Expected {
    pub(crate) must_be: &'static str,
    /// Names the Rust type whose own parsing or validation may still refuse the value.
    judged_by: Option<fn() -> &'static str>,
    values: Option<ListValues>,
}

/// Past this many, an error does not list an enum's values.
const LISTED_VALUES: usize = 12;

impl fmt::Display for Expected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let values = self.values.and_then(|list| list());
        match values.filter(|values| !values.is_open && !values.accepted.is_empty()) {
            Some(values) if values.has_catch_all => f.write_str(self.must_be),
            Some(values) if values.accepted.len() > LISTED_VALUES => {
                write!(f, "one of its {} known values", values.accepted.len())
            }
            Some(values) => {
                let values: Vec<_> = values.accepted.iter().map(ToString::to_string).collect();
                write!(f, "one of {}", values.join(", "))
            }
            None => {
                f.write_str(self.must_be)?;
                let Some(name) = self.judged_by else { return Ok(()) };
                write!(f, " that is a valid `{}`", short_name(name()))
            }
        }
    }
}

impl fmt::Debug for Expected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_string().fmt(f)
    }
}

impl PartialEq for Expected {
    fn eq(&self, other: &Self) -> bool {
        self.to_string() == other.to_string()
    }
}

impl Eq for Expected {}

/// `Id`, for `wallet::ids::Id<wallet::Player>`.
pub(crate) fn short_name(type_name: &str) -> &str {
    let path = type_name.split('<').next().unwrap_or(type_name);
    path.rsplit("::").next().unwrap_or(path)
}
