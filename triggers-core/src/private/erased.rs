//! Puts a codec behind `dyn Any`. These functions are compiled once for each scalar type, however
//! many fields have it, and they are all the generic code that a struct costs.

use std::any::Any;
use std::marker::PhantomData;

use super::halves::{Reads, Writes};
use crate::scalar::{Codec, LookupScalar};
use crate::wire::{Fill, Output, Sent, Shape, Unsendable, Value, put};

/// Holds the `Shape` of a field of type `T`.
pub struct Plain<T>(PhantomData<T>);

impl<T: LookupScalar> Plain<T> {
    pub const SHAPE: &'static Shape = &Erased::<T, Own>::REQUIRED;
}

/// Holds the `Shape` of a field of type `Option<T>`.
pub struct Optional<T>(PhantomData<T>);

impl<T: LookupScalar> Optional<T> {
    pub const SHAPE: &'static Shape = &Erased::<T, Own>::OPTIONAL;
}

/// Picks one of the codecs that a type may have.
pub(super) trait Pick<T> {
    const CODEC: Codec<T>;
}

pub(super) struct Own;
pub(super) struct Reading<C>(PhantomData<C>);
pub(super) struct Writing<C>(PhantomData<C>);

impl<T: LookupScalar> Pick<T> for Own {
    const CODEC: Codec<T> = T::__CODEC;
}

impl<T, C: Reads<T>> Pick<T> for Reading<C> {
    const CODEC: Codec<T> = C::CODEC;
}

impl<T, C: Writes<T>> Pick<T> for Writing<C> {
    const CODEC: Codec<T> = C::CODEC;
}

pub(super) struct Erased<T, P>(PhantomData<(T, P)>);

impl<T: Any, P: Pick<T>> Erased<T, P> {
    /// The shape of a field of type `T`.
    pub(super) const REQUIRED: Shape =
        Self::shape(Fill { read: Self::read, finish: Self::is_filled }, Self::send);

    /// The shape of a field of type `Option<T>`.
    pub(super) const OPTIONAL: Shape = Shape {
        required: false,
        is_builtin: false,
        ..Self::shape(Fill { read: Self::read_some, finish: Self::or_none }, Self::send_if_some)
    };

    const fn shape(fill: Fill, send: fn(&dyn Any, Output<'_, '_>) -> Sent) -> Shape {
        Shape {
            fill: if P::CODEC.read.is_some() { Some(fill) } else { None },
            send: if P::CODEC.write.is_some() { Some(send) } else { None },
            ..Shape::of(P::CODEC)
        }
    }

    fn read(slot: &mut dyn Any, value: Value<'_, '_>) -> Option<bool> {
        put(slot, P::CODEC.read(value)?)
    }

    fn read_some(slot: &mut dyn Any, value: Value<'_, '_>) -> Option<bool> {
        put(slot, Some(P::CODEC.read(value)?))
    }

    fn is_filled(slot: &mut dyn Any) -> bool {
        matches!(slot.downcast_mut::<Option<T>>(), Some(Some(_)))
    }

    fn or_none(slot: &mut dyn Any) -> bool {
        slot.downcast_mut::<Option<Option<T>>>().map(Option::get_or_insert_default).is_some()
    }

    fn send(field: &dyn Any, output: Output<'_, '_>) -> Sent {
        P::CODEC.write(field.downcast_ref().ok_or(Unsendable::NoWireForm)?, output)
    }

    fn send_if_some(field: &dyn Any, output: Output<'_, '_>) -> Sent {
        match field.downcast_ref::<Option<T>>().ok_or(Unsendable::NoWireForm)? {
            Some(value) => P::CODEC.write(value, output),
            None => Ok(()),
        }
    }
}
