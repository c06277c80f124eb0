//! Asks the type checker about a type, without ever failing to compile.
//!
//! `Probe::<T>::SHAPE` finds an inherent constant when `T` meets that impl's bounds, and the
//! fallback trait's otherwise. So an alias or a macro's `$t:ty` is judged by what it is.

use std::fmt::Display;
use std::marker::PhantomData;
use std::str::FromStr;
use std::time::SystemTime;

use serde_core::Serialize;
use serde_core::de::DeserializeOwned;
use serde_json::Value as Json;

use super::erased::{Erased, Own, Reading, Writing};
use super::halves::{Reads, Writes};
use crate::scalar::newtype::ToJsonBytes;
use crate::scalar::{Codec, Form, LookupScalar};
use crate::wire::Shape;

/// Asks about `T` alone.
pub struct Probe<T>(PhantomData<T>);

pub trait ProbeFallback<T> {
    const SHAPE: Shape = Shape::NOT_FLAT;
    const CODEC: Codec<T> = Codec::NOT_FLAT;
    const IS_TIME: bool = false;
    const IS_NESTED: bool = false;
    const PARSES: bool = false;
    const DISPLAYS: bool = false;
    const DESERIALIZE: Option<fn(Form<'_>) -> Option<T>> = None;
    const SERIALIZE: Option<ToJsonBytes<T>> = None;
    const TO_VALUE: Option<fn(&T) -> Option<Json>> = None;
    const HIDES_DESERIALIZE: bool = false;
    const HIDES_TRY_FROM: bool = false;
    const HIDES_FROM_STR: bool = false;
    const HIDES_DISPLAY: bool = false;
}

impl<T> ProbeFallback<T> for Probe<T> {}

impl<T: LookupScalar> Probe<T> {
    pub const SHAPE: Shape = Erased::<T, Own>::REQUIRED;
    pub const CODEC: Codec<T> = T::__CODEC;
}

impl<T: LookupScalar> Probe<Option<T>> {
    pub const SHAPE: Shape = Erased::<T, Own>::OPTIONAL;
}

impl<T> Probe<Option<Option<T>>> {
    pub const IS_NESTED: bool = true;
}

impl<T: TryInto<SystemTime>> Probe<T> {
    pub const IS_TIME: bool = true;
}

impl<T: FromStr> Probe<T> {
    pub const PARSES: bool = true;
}

impl<T: Display> Probe<T> {
    pub const DISPLAYS: bool = true;
}

impl<T: DeserializeOwned> Probe<T> {
    pub const DESERIALIZE: Option<fn(Form<'_>) -> Option<T>> = Some(|form| form.deserialize());
}

impl<T: Serialize> Probe<T> {
    pub const SERIALIZE: Option<ToJsonBytes<T>> = Some(|value| serde_json::to_vec(value).ok());
    pub const TO_VALUE: Option<fn(&T) -> Option<Json>> =
        Some(|value| serde_json::to_value(value).ok());
}

/// What the derive of a generic newtype could see of its own impls.
///
/// A derive sees only the impls that hold for every choice of the parameters. Where the newtype is
/// used they have been chosen, and an impl that shows only there would have been passed over.
pub trait GenericNewtype {
    type Inner;

    const MISSES_DESERIALIZE: bool;
    const MISSES_TRY_FROM: bool;
    const MISSES_FROM_STR: bool;
    const MISSES_DISPLAY: bool;
}

impl<T: GenericNewtype + DeserializeOwned> Probe<T> {
    pub const HIDES_DESERIALIZE: bool = T::MISSES_DESERIALIZE;
}

impl<T: GenericNewtype + TryFrom<T::Inner>> Probe<T> {
    pub const HIDES_TRY_FROM: bool = T::MISSES_TRY_FROM;
}

impl<T: GenericNewtype + FromStr> Probe<T> {
    pub const HIDES_FROM_STR: bool = T::MISSES_FROM_STR;
}

impl<T: GenericNewtype + Display> Probe<T> {
    pub const HIDES_DISPLAY: bool = T::MISSES_DISPLAY;
}

/// Asks about `T` together with `C`: a conversion that an option names, or a newtype's inner type.
pub struct With<T, C>(PhantomData<(T, C)>);

pub trait WithFallback<T, C> {
    const READER: Option<Codec<T>> = None;
    const WRITER: Option<Codec<T>> = None;
    const READING: Option<Shape> = None;
    const WRITING: Option<Shape> = None;
    const TRY_FROM: Option<fn(C) -> Option<T>> = None;
    const IS_FROM: bool = false;
}

impl<T, C> WithFallback<T, C> for With<T, C> {}

impl<T: 'static, C: Reads<T>> With<T, C> {
    pub const READER: Option<Codec<T>> = Some(C::CODEC);
    pub const READING: Option<Shape> = Some(Erased::<T, Reading<C>>::REQUIRED);
}

impl<T: 'static, C: Writes<T>> With<T, C> {
    pub const WRITER: Option<Codec<T>> = Some(C::CODEC);
    pub const WRITING: Option<Shape> = Some(Erased::<T, Writing<C>>::REQUIRED);
}

impl<T: TryFrom<C>, C> With<T, C> {
    pub const TRY_FROM: Option<fn(C) -> Option<T>> = Some(|inner| inner.try_into().ok());
}

impl<T: From<C>, C> With<T, C> {
    pub const IS_FROM: bool = true;
}

/// Asks what [`With`] does, of the type inside an `Option`. It is a second type because inherent
/// impls for a bounded `T` and for `Option<T>` would overlap.
pub struct Inside<T, C>(PhantomData<(T, C)>);

pub trait InsideFallback {
    const READING: Option<Shape> = None;
    const WRITING: Option<Shape> = None;
    const IS_TIME: bool = false;
}

impl<T, C> InsideFallback for Inside<T, C> {}

impl<T: 'static, C: Reads<T>> Inside<Option<T>, C> {
    pub const READING: Option<Shape> = Some(Erased::<T, Reading<C>>::OPTIONAL);
}

impl<T: 'static, C: Writes<T>> Inside<Option<T>, C> {
    pub const WRITING: Option<Shape> = Some(Erased::<T, Writing<C>>::OPTIONAL);
}

impl<T: TryInto<SystemTime>, C> Inside<Option<T>, C> {
    pub const IS_TIME: bool = true;
}
