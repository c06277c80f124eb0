//! The types that a param or a result field may have, and the routes by which they travel.

mod builtin;
pub(crate) mod custom;
pub(crate) mod enums;
pub(crate) mod erased;
pub(crate) mod listing;
pub(crate) mod newtype;
pub(crate) mod route;
pub(crate) mod serde;

pub use custom::{CustomScalar, WireType};

use self::route::{Reads, Writes};
use crate::declare::wire::{AskWanted, Form, ListValues, Output, Sent, Value};

/// A type that travels as one `int`, `bool`, `string` or `double`.
///
/// | Declared | Rust |
/// |---|---|
/// | `int` | `i8` to `i64`, `u8` to `u64`, `isize`, `usize`, and their `NonZero`s |
/// | `double` | `f32`, `f64` |
/// | `bool` | `bool` |
/// | `string` | `String`, `Box<str>`, `Arc<str>`, `Cow<'static, str>`; in results, `&'static str` |
///
/// For a type of your own, use [`#[derive(LookupScalar)]`](macro@crate::LookupScalar) or implement
/// [`CustomScalar`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a flat scalar",
    note = "put `#[derive(LookupScalar)]` on a newtype or a unit enum, or implement `CustomScalar`"
)]
pub trait LookupScalar: Sized + 'static {
    // `Receive` and `Transmit` cannot have a blanket impl for `CustomScalar`. To rule out an
    // overlap with it, rustc would evaluate a derived scalar's choice of route, which asks those
    // same traits of the value inside, and that is a cycle. So this picks the traits to use.
    #[doc(hidden)]
    type __Codec;

    #[doc(hidden)]
    const __VALUES: Option<ListValues> = None;
    #[doc(hidden)]
    const __WANTED: Option<AskWanted> = None;
    #[doc(hidden)]
    const __HAS_SPLIT_NAMES: bool = false;
}

/// A standard or derived scalar that can be received.
#[doc(hidden)]
pub trait Receive: Sized {
    const FORM: Form;

    fn read(value: Value<'_, '_>) -> Option<Self>;
}

/// A standard or derived scalar that can be sent.
#[doc(hidden)]
pub trait Transmit {
    const FORM: Form;

    fn write(&self, output: Output<'_, '_>) -> Sent;
}

/// The codec of a scalar that has [`Receive`], [`Transmit`] or both.
pub struct Derived;

impl<T: Receive> Reads<T> for Derived {
    const FORM: Form = T::FORM;

    #[inline]
    fn read(value: Value<'_, '_>) -> Option<T> {
        T::read(value)
    }
}

impl<T: Transmit> Writes<T> for Derived {
    const FORM: Form = T::FORM;

    #[inline]
    fn write(value: &T, output: Output<'_, '_>) -> Sent {
        value.write(output)
    }
}

/// The route of a field that has no option: its type is a [`LookupScalar`], and travels as that.
pub struct Own;

const fn own_form<T: LookupScalar>(mut form: Form) -> Form {
    form.has_split_names |= T::__HAS_SPLIT_NAMES;
    form.with(T::__VALUES, T::__WANTED)
}

impl<T: LookupScalar<__Codec: Reads<T>>> Reads<T> for Own {
    const FORM: Form = own_form::<T>(T::__Codec::FORM);

    #[inline]
    fn read(value: Value<'_, '_>) -> Option<T> {
        // A field that is judged by its spelling is not asked about this.
        if const { <Self as Reads<T>>::FORM.skips_validation } {
            return None;
        }
        T::__Codec::read(value)
    }
}

impl<T: LookupScalar<__Codec: Writes<T>>> Writes<T> for Own {
    const FORM: Form = own_form::<T>(T::__Codec::FORM);

    #[inline]
    fn write(value: &T, output: Output<'_, '_>) -> Sent {
        T::__Codec::write(value, output)
    }
}
