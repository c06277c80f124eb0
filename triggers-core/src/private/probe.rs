//! Asks the type checker what a field's type is, without ever failing to compile.
//!
//! `Probe::<T>::SHAPE` finds an inherent const when `T` meets that impl's bounds, and the
//! [`Fallback`] trait's otherwise. So an alias or a macro's `$t:ty` is judged by what it is, and a
//! refused field still has a table row, which keeps errors from cascading.

use std::any::Any;
use std::fmt::Display;
use std::marker::PhantomData;
use std::str::FromStr;

use crate::field::FieldType;
use crate::scalar::{Codec, LookupScalar};
use crate::wire::{Fill, Output, Shape, Unsendable, Value};

/// Judges a field's type as a whole.
pub struct Probe<T>(PhantomData<T>);

/// Judges what is inside an `Option`. It is a second type because inherent impls for `T: Display`
/// and for `Option<T>` would overlap.
pub struct Inner<T>(PhantomData<T>);

pub trait Fallback<T> {
    const SHAPE: Shape = Shape::NO_SCALAR;
    const PARSED_SHAPE: Shape = Shape::of(Codec::<()>::TEXT);
    const SHOWN_SHAPE: Shape = Shape::of(Codec::<()>::TEXT);
    const CODEC: Codec<T> = Codec::NONE;
    const PARSED: Codec<T> = Codec::TEXT;
    const SHOWN: Codec<T> = Codec::TEXT;
}

impl<T> Fallback<T> for Probe<T> {}

impl<T: LookupScalar> Probe<T> {
    pub const SHAPE: Shape = Erased::<T, Own>::REQUIRED;
    pub const CODEC: Codec<T> = T::__CODEC;
}

impl<T: LookupScalar> Probe<Option<T>> {
    pub const SHAPE: Shape = Erased::<T, Own>::OPTIONAL;
}

impl<T: FromStr + 'static> Probe<T> {
    pub const PARSED_SHAPE: Shape = Erased::<T, Parsed>::REQUIRED;
    pub const PARSED: Codec<T> = Codec::PARSED;
}

impl<T: Display + 'static> Probe<T> {
    pub const SHOWN_SHAPE: Shape = Erased::<T, Shown>::REQUIRED;
    pub const SHOWN: Codec<T> = Codec::SHOWN;
}

pub trait InnerFallback {
    const PARSED_SHAPE: Option<Shape> = None;
    const SHOWN_SHAPE: Option<Shape> = None;
    const NESTED: bool = false;
}

impl<T> InnerFallback for Inner<T> {}

impl<T: FromStr + 'static> Inner<Option<T>> {
    pub const PARSED_SHAPE: Option<Shape> = Some(Erased::<T, Parsed>::OPTIONAL);
}

impl<T: Display + 'static> Inner<Option<T>> {
    pub const SHOWN_SHAPE: Option<Shape> = Some(Erased::<T, Shown>::OPTIONAL);
}

impl<T> Inner<Option<Option<T>>> {
    pub const NESTED: bool = true;
}

impl Shape {
    /// The shape of a field that has been refused already.
    pub const EXCUSED: Self = Self::of(Codec::<()>::EXCUSED);

    const NO_SCALAR: Self = Self::of(Codec::<()>::NONE);

    pub(super) const fn of<T>(codec: Codec<T>) -> Self {
        let Codec { sent_as, excused, expected, .. } = codec;
        Self {
            declared: match sent_as {
                Some(ty) => ty,
                None => FieldType::String,
            },
            required: true,
            is_scalar: sent_as.is_some(),
            passes_as_param: excused || codec.read.is_some(),
            passes_as_result: excused || codec.write.is_some(),
            expected,
            fill: None,
            send: None,
        }
    }

    /// The shape of a `display` field, from both stages of the probe.
    pub const fn or_inner(self, inner: Option<Self>, nested: bool) -> Self {
        match inner {
            Some(shape) => shape,
            None if nested => Self::NO_SCALAR,
            None => self,
        }
    }

    /// Applies `#[manifest(type = "..")]`, unless it is one that will be refused.
    pub const fn declared_as(self, ty: FieldType) -> Self {
        if self.declared.travels_as(ty) { Self { declared: ty, ..self } } else { self }
    }

    pub const fn is_optional(&self) -> bool {
        !self.required
    }
}

/// Picks one of the codecs that a type may have.
trait Via<T> {
    const CODEC: Codec<T>;
}

struct Own;
struct Parsed;
struct Shown;

impl<T: LookupScalar> Via<T> for Own {
    const CODEC: Codec<T> = T::__CODEC;
}

impl<T: FromStr> Via<T> for Parsed {
    const CODEC: Codec<T> = Codec::PARSED;
}

impl<T: Display> Via<T> for Shown {
    const CODEC: Codec<T> = Codec::SHOWN;
}

/// A codec behind `dyn Any`. These functions are compiled once for each scalar type, however many
/// fields have it, and they are all the generic code that a struct costs.
struct Erased<T, V>(PhantomData<(T, V)>);

impl<T: Any, V: Via<T>> Erased<T, V> {
    const REQUIRED: Shape = Shape {
        fill: if V::CODEC.read.is_some() {
            Some(Fill { read: Self::read, is_filled: Self::is_filled })
        } else {
            None
        },
        send: if V::CODEC.write.is_some() { Some(Self::send) } else { None },
        ..Shape::of(V::CODEC)
    };

    const OPTIONAL: Shape = Shape {
        required: false,
        passes_as_param: V::CODEC.excused,
        send: if V::CODEC.write.is_some() { Some(Self::send_if_some) } else { None },
        ..Self::REQUIRED
    };

    fn read(slot: &mut dyn Any, value: Value<'_, '_>) -> Option<bool> {
        Some(slot.downcast_mut::<Option<T>>()?.replace(V::CODEC.read(value)?).is_none())
    }

    fn is_filled(slot: &dyn Any) -> bool {
        matches!(slot.downcast_ref::<Option<T>>(), Some(Some(_)))
    }

    fn send(field: &dyn Any, output: Output<'_, '_>) -> Result<(), Unsendable> {
        V::CODEC.write(field.downcast_ref().ok_or(Unsendable::NoWireForm)?, output)
    }

    fn send_if_some(field: &dyn Any, output: Output<'_, '_>) -> Result<(), Unsendable> {
        match field.downcast_ref::<Option<T>>().ok_or(Unsendable::NoWireForm)? {
            Some(value) => V::CODEC.write(value, output),
            None => Ok(()),
        }
    }
}
