//! The route of a derived scalar, which travels as a whole or as the value inside it.

use std::marker::PhantomData;

use super::route::{Reads, Writes};
use crate::declare::field_type::FieldType;
use crate::declare::wire::{Form, Output, Sent, Unsendable, Value};

/// The scalar is refused, and has a stand-in for a codec, so that its uses give no second error.
pub const REFUSED: u8 = 0;
/// It travels through its own code: `serde`, or its own `display`.
pub const WHOLE: u8 = 1;
/// It travels as the value inside it, and none of its own code runs.
pub const INNER: u8 = 2;
/// It travels as the value inside it, and is built by its `TryFrom`.
pub const TRY_FROM: u8 = 3;

/// `CHOICE` is one of the constants above. `W` is the route of the scalar as a whole, and `R` is
/// the route of the value inside it.
///
/// An enum has no value inside it. It counts as its own, and `R` is its names or its numbers.
pub struct Chosen<W, R, const CHOICE: u8>(PhantomData<(W, R)>);

/// A way to receive the scalar `T`, which holds an `I`.
#[doc(hidden)]
pub trait Builds<T, I> {
    const FORM: Form;

    /// `wrap` is passed in, so that no item gives another crate a way to build a `T` unchecked.
    fn read(value: Value<'_, '_>, wrap: fn(I) -> T) -> Option<T>;
}

/// A way to send the scalar `T`, which holds an `I`.
#[doc(hidden)]
pub trait Sends<T, I> {
    const FORM: Form;

    fn write(whole: &T, inner: &I, output: Output<'_, '_>) -> Sent;
}

const STAND_IN: Form = Form { is_stand_in: true, ..Form::new(FieldType::String, "") };

impl<T, I, W, R> Builds<T, I> for Chosen<W, R, REFUSED> {
    const FORM: Form = STAND_IN;

    fn read(_: Value<'_, '_>, _: fn(I) -> T) -> Option<T> {
        None
    }
}

impl<T, I, W, R> Sends<T, I> for Chosen<W, R, REFUSED> {
    const FORM: Form = STAND_IN;

    fn write(_: &T, _: &I, _: Output<'_, '_>) -> Sent {
        Err(Unsendable::NoWireForm)
    }
}

impl<T, I, W: Reads<T>, R> Builds<T, I> for Chosen<W, R, WHOLE> {
    const FORM: Form = W::FORM;

    #[inline]
    fn read(value: Value<'_, '_>, _: fn(I) -> T) -> Option<T> {
        W::read(value)
    }
}

impl<T, I, W: Writes<T>, R> Sends<T, I> for Chosen<W, R, WHOLE> {
    const FORM: Form = W::FORM;

    #[inline]
    fn write(whole: &T, _: &I, output: Output<'_, '_>) -> Sent {
        W::write(whole, output)
    }
}

impl<T, I, W, R: Reads<I>> Builds<T, I> for Chosen<W, R, INNER> {
    const FORM: Form = Form { is_standard: false, is_wrapped: true, ..R::FORM }.known_as::<T>();

    #[inline]
    fn read(value: Value<'_, '_>, wrap: fn(I) -> T) -> Option<T> {
        R::read(value).map(wrap)
    }
}

impl<T, I, W, R: Writes<I>> Sends<T, I> for Chosen<W, R, INNER> {
    const FORM: Form = Form { is_standard: false, ..R::FORM };

    #[inline]
    fn write(_: &T, inner: &I, output: Output<'_, '_>) -> Sent {
        R::write(inner, output)
    }
}

impl<T: TryFrom<I>, I, W, R: Reads<I>> Builds<T, I> for Chosen<W, R, TRY_FROM> {
    const FORM: Form = Form { is_standard: false, is_wrapped: false, ..R::FORM }.judged_by::<T>();

    #[inline]
    fn read(value: Value<'_, '_>, _: fn(I) -> T) -> Option<T> {
        R::read(value)?.try_into().ok()
    }
}

impl<T, I, W, R: Writes<I>> Sends<T, I> for Chosen<W, R, TRY_FROM> {
    const FORM: Form = <Chosen<W, R, INNER> as Sends<T, I>>::FORM;

    #[inline]
    fn write(_: &T, inner: &I, output: Output<'_, '_>) -> Sent {
        R::write(inner, output)
    }
}

impl Form {
    /// Notes whether a newtype that is defined in `module` would be built past its validation.
    pub const fn in_module(mut self, module: &str) -> Self {
        self.skips_validation |= self.is_wrapped && is_nutype(module);
        self
    }
}

/// nutype hides each type in a module named `__nutype_Name__`, where a derive can reach the field
/// that nothing else may.
pub(crate) const fn is_nutype(module: &str) -> bool {
    let mut rest = module.as_bytes();
    if !matches!(rest, [.., b'_', b'_']) {
        return false;
    }
    while let [_, after @ ..] = rest {
        if let [b'_', b'_', b'n', b'u', b't', b'y', b'p', b'e', b'_', ..] = rest {
            return true;
        }
        rest = after;
    }
    false
}
