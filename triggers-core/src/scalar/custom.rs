//! Scalars written by hand.

use super::{Codec, Limits, LookupScalar};
use crate::wire::{Expected, Unsendable};

/// A scalar written by hand, as a conversion to and from a wire type.
///
/// The declaration and the bytes both come from [`Self::Wire`], so they cannot disagree. For a type
/// from another crate, write an [adapter](crate::via) instead.
///
/// ```
/// use std::time::Duration;
/// use triggers_core::{CustomScalar, FieldType, LookupResult};
///
/// struct Millis(Duration);
///
/// impl CustomScalar for Millis {
///     type Wire = i64;
///
///     fn from_wire(millis: i64) -> Option<Self> {
///         Some(Self(Duration::from_millis(millis.try_into().ok()?)))
///     }
///
///     fn to_wire(&self) -> Option<i64> {
///         self.0.as_millis().try_into().ok()
///     }
/// }
///
/// #[derive(LookupResult)]
/// struct Session {
///     idle_ms: Millis,
/// }
///
/// assert_eq!(Session::FIELDS[0].ty, FieldType::Int);
/// ```
pub trait CustomScalar: Sized + 'static {
    /// `i64`, `f64`, `bool` or `String`.
    type Wire: WireType;

    /// Completes the sentence "param `x` must be ..", which a refused request gets.
    const EXPECTED: &'static str = Self::Wire::__WIRE.expected.form;

    /// Converts a param. `None` refuses the request.
    fn from_wire(wire: Self::Wire) -> Option<Self>;

    /// Converts a result field. `None` makes the reply an error.
    fn to_wire(&self) -> Option<Self::Wire>;
}

#[diagnostic::do_not_recommend]
impl<T: CustomScalar> LookupScalar for T {
    type __Limits = Limits;

    const __CODEC: Codec<Self> = Codec {
        expected: Expected::form(T::EXPECTED),
        ..T::Wire::__WIRE.wrapped(
            |value| T::from_wire(T::Wire::__WIRE.read(value)?),
            |value, output| {
                T::Wire::__WIRE.write(&value.to_wire().ok_or(Unsendable::NoWireForm)?, output)
            },
        )
    };
}

/// The Rust form of a wire type: `i64`, `f64`, `bool` or `String`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a wire type",
    label = "must be `i64`, `f64`, `bool` or `String`",
    note = "a scalar written by hand converts to one of the contract's four types"
)]
pub trait WireType: Sized + 'static {
    // No other crate can make a `Codec`, which seals the trait.
    #[doc(hidden)]
    const __WIRE: Codec<Self>;
}

macro_rules! wire_types {
    ($($ty:ty: $name:literal,)*) => {$(
        #[diagnostic::do_not_recommend]
        impl WireType for $ty {
            const __WIRE: Codec<Self> = Codec {
                expected: Expected::form(concat!($name, " that its type accepts")),
                ..Self::__CODEC
            };
        }
    )*};
}

wire_types! {
    i64: "an int",
    f64: "a double",
    bool: "a bool",
    String: "a string",
}
