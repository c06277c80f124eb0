//! Asks the type checker about a type, without ever failing to compile.
//!
//! `Probe::<T>::NAME` finds an inherent constant when `T` meets that impl's bounds, and
//! [`Fallback`]'s otherwise. So an alias or a macro's `$t:ty` is judged by what it is.

use std::marker::PhantomData;
use std::time::SystemTime;

use serde_core::Serialize;
use serde_core::de::DeserializeOwned;

use super::facts::{Facts, Param, Role};
use super::refusals::{Flat, NotATime, NotNested};
use crate::declare::scalar::erased::Directions;
use crate::declare::scalar::listing::{Half, Reader, Writer};
use crate::declare::scalar::route::{Reads, Text, Writes};
use crate::declare::scalar::serde::{Serde, ask};
use crate::declare::scalar::{LookupScalar, Own, Transmit};
use crate::declare::wire::{AskWanted, ListValues};

/// Asks about `T` in the role `W`. `R` is its route, or a type to convert from.
pub struct Probe<T, R = Own, W = Param>(PhantomData<(T, R, W)>);

/// The answers for a type that meets none of the bounds.
pub trait Fallback<T, W: Role> {
    const NOT_FLAT: Facts = Facts::refused(Flat);
    const OWN: Facts = Facts::refused(W::IF_STUCK);
    const INSIDE: Facts = Facts::NONE;
    const WHOLE: Facts = Facts::refused(W::IF_STUCK);

    const SERIALIZES: bool = false;
    const DESERIALIZES: bool = false;
    const HAS_TRY_FROM: bool = false;
    const HAS_FROM: bool = false;

    const READS: bool = false;
    const WRITES: bool = false;
    const READER: Reader<T> = None;
    const WRITER: Writer<T> = None;
    const WANTED: Option<AskWanted> = None;
    const ACCEPTED: Option<ListValues> = None;
    const VALUES: Option<ListValues> = None;
}

impl<T, R, W: Role> Fallback<T, W> for Probe<T, R, W> {}

// A type with no option is a scalar, or an `Option` of one.

impl<T: LookupScalar, W> Probe<T, Own, W> {
    pub const NOT_FLAT: Facts = Facts::NONE;
}

impl<T: LookupScalar, W> Probe<Option<T>, Own, W> {
    pub const NOT_FLAT: Facts = Facts::NONE;
}

impl<T: LookupScalar, W: Role<Directions: Directions<T, Own>>> Probe<T, Own, W> {
    pub const OWN: Facts = Self::WHOLE;
}

impl<T: LookupScalar, W: Role<Directions: Directions<T, Own>>> Probe<Option<T>, Own, W> {
    pub const OWN: Facts = Self::INSIDE;
}

// Any other route may take an `Option` as a whole, so the type inside one has a probe of its own.

impl<T, R, W: Role<Directions: Directions<T, R>>> Probe<Option<T>, R, W> {
    pub const INSIDE: Facts = Facts::found::<W>(&W::Directions::FORM, true);
}

impl<T, R, W: Role<Directions: Directions<T, R>>> Probe<T, R, W> {
    pub const WHOLE: Facts = Facts::found::<W>(&W::Directions::FORM, false);
}

/// Finds a type that is refused although the route `R` could take it. rustc infers `CASE` from the
/// one impl that fits. That keeps the impls from overlapping, so one probe can do for all.
pub struct Unfit<T, R, const CASE: u8>(PhantomData<(T, R)>);

pub trait UnfitFallback {
    const FACTS: Facts = Facts::NONE;
}

impl<T, R> UnfitFallback for Unfit<T, R, 0> {}

impl<T, R> Unfit<Option<Option<T>>, R, 1> {
    pub const FACTS: Facts = Facts::refused(NotNested);
}

impl<T: TryInto<SystemTime>> Unfit<T, Text, 2> {
    pub const FACTS: Facts = Facts::refused(NotATime);
}

impl<T: TryInto<SystemTime>> Unfit<Option<T>, Text, 3> {
    pub const FACTS: Facts = Facts::refused(NotATime);
}

// Each direction of a route by itself.

impl<T, R: Reads<T>> Probe<T, R> {
    pub const READS: bool = true;
    pub const READER: Reader<T> = Some(Half { ty: R::FORM.ty, run: R::read });
}

impl<T, R: Writes<T>> Probe<T, R> {
    pub const WRITES: bool = true;
    pub const WRITER: Writer<T> = Some(Half { ty: R::FORM.ty, run: R::write });
}

impl<T: LookupScalar<__Codec: Reads<T>>> Probe<T> {
    pub const VALUES: Option<ListValues> = <Own as Reads<T>>::FORM.values;
}

// The code that a type has of its own.

impl<T: Serialize, R> Probe<T, R> {
    pub const SERIALIZES: bool = true;
}

impl<T: DeserializeOwned, R> Probe<T, R> {
    pub const DESERIALIZES: bool = true;
    pub const WANTED: Option<AskWanted> = Some(ask::<T>);
}

impl<T: TryFrom<S>, S> Probe<T, S> {
    pub const HAS_TRY_FROM: bool = true;
}

impl<T: From<S>, S> Probe<T, S> {
    pub const HAS_FROM: bool = true;
}

impl<T: DeserializeOwned, W: Transmit> Probe<T, Serde<W>> {
    pub const ACCEPTED: Option<ListValues> = Some(Serde::<W>::accepted::<T>);
}

impl<T: DeserializeOwned + Serialize, W: Transmit> Probe<T, Serde<W>> {
    pub const VALUES: Option<ListValues> = Some(Serde::<W>::values::<T>);
}
