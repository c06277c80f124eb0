//! A struct's fields with their types erased, so that one function can serve every struct.
//!
//! The commonest types are told apart here, where the compiler does it for nothing. Finding a type
//! behind `dyn Any` takes an indirect call, which costs as much as writing a short field does.

use std::any::Any;

/// A field that is about to be written.
#[derive(Clone, Copy)]
pub enum Lent<'a> {
    String(&'a String),
    I64(&'a i64),
    Bool(&'a bool),
    Other(&'a dyn Any),
}

/// The `Option` that a field is decoded into.
pub enum Slot<'a> {
    String(&'a mut Option<String>),
    I64(&'a mut Option<i64>),
    Bool(&'a mut Option<bool>),
    Other(&'a mut dyn Any),
}

#[doc(hidden)]
#[inline]
pub fn lend<T: Any>(field: &T) -> Lent<'_> {
    let field: &dyn Any = field;
    if let Some(text) = field.downcast_ref() {
        Lent::String(text)
    } else if let Some(int) = field.downcast_ref() {
        Lent::I64(int)
    } else if let Some(flag) = field.downcast_ref() {
        Lent::Bool(flag)
    } else {
        Lent::Other(field)
    }
}

#[doc(hidden)]
#[inline]
pub fn slot<T: Any>(slot: &mut Option<T>) -> Slot<'_> {
    const IS_THAT_TYPE: &str = "the type has just been compared";
    let slot: &mut dyn Any = slot;
    if slot.is::<Option<String>>() {
        Slot::String(slot.downcast_mut().expect(IS_THAT_TYPE))
    } else if slot.is::<Option<i64>>() {
        Slot::I64(slot.downcast_mut().expect(IS_THAT_TYPE))
    } else if slot.is::<Option<bool>>() {
        Slot::Bool(slot.downcast_mut().expect(IS_THAT_TYPE))
    } else {
        Slot::Other(slot)
    }
}

impl<'a> Lent<'a> {
    pub(super) fn as_any(self) -> &'a dyn Any {
        match self {
            Self::String(text) => text,
            Self::I64(int) => int,
            Self::Bool(flag) => flag,
            Self::Other(field) => field,
        }
    }
}

impl Slot<'_> {
    pub(super) fn as_any(&mut self) -> &mut dyn Any {
        match self {
            Self::String(slot) => *slot,
            Self::I64(slot) => *slot,
            Self::Bool(slot) => *slot,
            Self::Other(slot) => *slot,
        }
    }
}

/// Stores `value` in a slot of its type, and says whether the slot was empty.
pub(crate) fn put<T: Any>(slot: &mut dyn Any, value: T) -> Option<bool> {
    Some(slot.downcast_mut::<Option<T>>()?.replace(value).is_none())
}
