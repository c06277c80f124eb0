//! Reads a derived newtype through its own constructors, so that its validation runs.

use serde_core::de::DeserializeOwned;
use serde_json::Value as Json;

use super::Codec;
use crate::wire::{Output, Sent, Value};

/// A value's own `Serialize`.
pub(crate) type ToJsonBytes<T> = fn(&T) -> Option<Vec<u8>>;

/// What `#[derive(LookupScalar)]` says of a newtype around `I`.
#[doc(hidden)]
pub trait Newtype<I>: Sized {
    const INNER: Codec<I>;
    const CONSTRUCTORS: Constructors<Self, I>;

    fn wrap(inner: I) -> Self;
    fn write(&self, output: Output<'_, '_>) -> Sent;
}

/// The constructors that the newtype `N` has, such as `TryFrom`, which may validate its value.
#[doc(hidden)]
pub struct Constructors<N, I> {
    pub name: &'static str,
    pub try_from: Option<fn(I) -> Option<N>>,
    /// `try_from` is only the blanket impl that comes with a `From`.
    pub is_from: bool,
    pub deserialize: Option<fn(Form<'_>) -> Option<N>>,
    /// The inner value's own `Serialize`.
    pub serialize: Option<ToJsonBytes<I>>,
    pub to_value: Option<fn(&I) -> Option<Json>>,
    /// A derived `Deserialize` takes a newtype that has markers as a list. This says of each item
    /// whether it is the value.
    pub list: Option<&'static [bool]>,
    /// The module that defines the newtype.
    pub module: &'static str,
}

/// What a newtype's `Deserialize` is given.
pub enum Form<'a> {
    Value(Json),
    Text(&'a [u8]),
}

impl Form<'_> {
    pub(crate) fn deserialize<N: DeserializeOwned>(self) -> Option<N> {
        match self {
            Self::Value(value) => serde_json::from_value(value).ok(),
            Self::Text(text) => serde_json::from_slice(text).ok(),
        }
    }
}

impl<N, I> Constructors<N, I> {
    /// A plain `From` refuses nothing, and may be a change of unit that has no place on the wire.
    /// nutype's is an exception, since it runs the type's sanitizers.
    const fn conversion(&self) -> Option<fn(I) -> Option<N>> {
        if self.is_from && !self.is_nutype() { None } else { self.try_from }
    }

    /// nutype hides each type in a module named `__nutype_Name__`, where a derive can reach the
    /// field that nothing else may.
    const fn is_nutype(&self) -> bool {
        let mut rest = self.module.as_bytes();
        while let [_, after @ ..] = rest {
            if let [b'_', b'_', b'n', b'u', b't', b'y', b'p', b'e', b'_', ..] = rest {
                return true;
            }
            rest = after;
        }
        false
    }

    /// Builds the newtype with its `Deserialize`, from a standard scalar. It is handed a value and
    /// not text, because serde_json does not parse every double exactly.
    fn deserialize_builtin(&self, inner: &I) -> Option<N> {
        let (deserialize, value) = (self.deserialize?, self.to_value?(inner)?);
        let as_list = self.in_list(&value);
        deserialize(Form::Value(value)).or_else(|| deserialize(Form::Value(as_list?)))
    }

    /// Whether the newtype's `Deserialize` accepts a value of any other inner type. Such a type's
    /// serde form may differ from its wire form, and `Deserialize` may be written for either. What
    /// it builds is not used, since one of the two forms may round or hide the value.
    fn deserialize_accepts(&self, inner: &I, wire: &[u8]) -> bool {
        let accepts = |form| self.deserialize.and_then(|deserialize| deserialize(form)).is_some();
        let serialized = self.serialize.and_then(|serialize| serialize(inner));
        let in_list = || self.in_list(&self.to_value?(inner)?);
        serialized.as_deref().is_some_and(|text| accepts(Form::Text(text)))
            || accepts(Form::Text(wire))
            || in_list().is_some_and(|list| accepts(Form::Value(list)))
    }

    fn in_list(&self, value: &Json) -> Option<Json> {
        let item = |&is_value: &bool| if is_value { value.clone() } else { Json::Null };
        Some(self.list?.iter().map(item).collect())
    }
}

impl<N> Codec<N> {
    /// The codec of a derived newtype.
    pub const fn newtype<I>() -> Self
    where
        N: Newtype<I>,
    {
        let (constructors, codec) = (N::CONSTRUCTORS, N::INNER.wrapped(read::<N, I>, N::write));
        if constructors.conversion().is_some() || constructors.deserialize.is_some() {
            codec.judged_by(constructors.name)
        } else {
            codec.hiding_checks(constructors.is_nutype())
        }
    }
}

/// Every constructor that the newtype has must accept the value.
fn read<N: Newtype<I>, I>(value: Value<'_, '_>) -> Option<N> {
    let (inner, wire) = value.with_json(|value| N::INNER.read(value))?;
    let mut deserialized = None;
    if const { N::CONSTRUCTORS.deserialize.is_some() } {
        if const { N::INNER.is_builtin } {
            deserialized = Some(N::CONSTRUCTORS.deserialize_builtin(&inner)?);
        } else if !N::CONSTRUCTORS.deserialize_accepts(&inner, wire) {
            return None;
        }
    }
    match (const { N::CONSTRUCTORS.conversion() }, deserialized) {
        (Some(convert), _) => convert(inner),
        (None, Some(deserialized)) => Some(deserialized),
        (None, None) => Some(N::wrap(inner)),
    }
}
