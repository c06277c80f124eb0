//! Scalars written by hand.

use super::route::{Reads, Writes};
use super::{Derived, LookupScalar};
use crate::declare::wire::{Form, Output, Sent, Unsendable, Value};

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
    const EXPECTED: &'static str = Self::Wire::__EXPECTED;

    /// Names what the value means, such as `"cents"`, for the manifest. `triggers diff` calls a
    /// change of it breaking.
    const FORMAT: Option<&'static str> = None;

    /// Converts a param. `None` refuses the request.
    fn from_wire(wire: Self::Wire) -> Option<Self>;

    /// Converts a result field. `None` makes the reply an error.
    fn to_wire(&self) -> Option<Self::Wire>;
}

#[diagnostic::do_not_recommend]
impl<T: CustomScalar> LookupScalar for T {
    type __Codec = Custom;
}

/// The codec of a [`CustomScalar`].
pub struct Custom;

/// The form of a type that an author's own code converts to and from the wire type `W`.
pub(crate) const fn converted_form<W: WireType>(
    must_be: &'static str,
    format: Option<&'static str>,
) -> Form {
    Form { format, ..Form::new(<W::__Codec as Reads<W>>::FORM.ty, must_be) }
}

/// Reads the wire type `W`, for an author's code to convert.
pub(crate) fn read_wire<W: WireType>(value: Value<'_, '_>) -> Option<W> {
    W::__Codec::read(value)
}

/// Sends what an author's conversion gave.
pub(crate) fn write_wire<W: WireType>(wire: Option<W>, output: Output<'_, '_>) -> Sent {
    W::__Codec::write(&wire.ok_or(Unsendable::NoWireForm)?, output)
}

impl<T: CustomScalar> Reads<T> for Custom {
    const FORM: Form = converted_form::<T::Wire>(T::EXPECTED, T::FORMAT);

    fn read(value: Value<'_, '_>) -> Option<T> {
        T::from_wire(read_wire(value)?)
    }
}

impl<T: CustomScalar> Writes<T> for Custom {
    const FORM: Form = converted_form::<T::Wire>(T::EXPECTED, T::FORMAT);

    fn write(value: &T, output: Output<'_, '_>) -> Sent {
        write_wire(value.to_wire(), output)
    }
}

/// The Rust form of a wire type: `i64`, `f64`, `bool` or `String`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a wire type",
    label = "must be `i64`, `f64`, `bool` or `String`",
    note = "a scalar written by hand converts to one of the contract's four types"
)]
pub trait WireType: Sized + 'static {
    // No other crate can name these routes' traits by a public path, which seals this one.
    #[doc(hidden)]
    type __Codec: Reads<Self> + Writes<Self>;

    #[doc(hidden)]
    const __EXPECTED: &'static str;
}

macro_rules! wire_types {
    ($($ty:ty: $name:literal,)*) => {$(
        #[diagnostic::do_not_recommend]
        impl WireType for $ty {
            type __Codec = Derived;

            const __EXPECTED: &'static str = concat!($name, " that its type accepts");
        }
    )*};
}

wire_types! {
    i64: "an int",
    f64: "a double",
    bool: "a bool",
    String: "a string",
}
