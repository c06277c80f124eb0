//! The conversions that an option can name for a type, one direction at a time.

use std::fmt::Display;
use std::marker::PhantomData;
use std::str::FromStr;

use crate::field_type::FieldType;
use crate::scalar::{Codec, LookupScalar, WireType};
use crate::via::{Adapter, FromWire, ToWire};
use crate::wire::{Expected, Unsendable};

/// A conversion that can receive a `T`. Its codec has no `write`.
pub trait Reads<T> {
    const CODEC: Codec<T>;
}

/// A conversion that can send a `T`. Its codec has no `read`.
pub trait Writes<T> {
    const CODEC: Codec<T>;
}

/// `#[manifest(display)]`.
pub struct Text;

impl<T: FromStr> Reads<T> for Text {
    const CODEC: Codec<T> = Codec {
        read: Some(|value| value.text(|text| text.parse().ok())),
        ..Codec::empty(FieldType::String)
    };
}

impl<T: Display> Writes<T> for Text {
    const CODEC: Codec<T> = Codec {
        write: Some(|value, output| output.display(value)),
        ..Codec::empty(FieldType::String)
    };
}

/// `#[manifest(via = A)]`.
pub struct Via<A>(PhantomData<A>);

impl<A: Adapter> Via<A> {
    const fn empty<T>() -> Codec<T> {
        Codec { expected: Expected::form(A::EXPECTED), ..Codec::empty(A::Wire::__WIRE.sent_as) }
    }
}

impl<T, A: FromWire<T>> Reads<T> for Via<A> {
    const CODEC: Codec<T> =
        Codec { read: Some(|value| A::from_wire(A::Wire::__WIRE.read(value)?)), ..Self::empty() };
}

impl<T, A: ToWire<T>> Writes<T> for Via<A> {
    const CODEC: Codec<T> = Codec {
        write: Some(|value, output| {
            A::Wire::__WIRE.write(&A::to_wire(value).ok_or(Unsendable::NoWireForm)?, output)
        }),
        ..Self::empty()
    };
}

/// serde's `try_from`, `from` or `into`, which name the type `S`.
pub struct SerdeAs<S>(PhantomData<S>);

impl<T: TryFrom<S>, S: LookupScalar> Reads<T> for SerdeAs<S> {
    const CODEC: Codec<T> = Codec {
        write: None,
        ..S::__CODEC.wrapped(|value| S::__CODEC.read(value)?.try_into().ok(), |_, _| Ok(()))
    };
}

impl<T: Clone + Into<S>, S: LookupScalar> Writes<T> for SerdeAs<S> {
    const CODEC: Codec<T> = Codec {
        read: None,
        ..S::__CODEC
            .wrapped(|_| None, |value: &T, output| S::__CODEC.write(&value.clone().into(), output))
    };
}
