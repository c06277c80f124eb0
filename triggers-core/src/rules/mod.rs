//! The rules that the derives ask of a field's type. You never name these; they appear in errors.
//!
//! Each refusal that depends on a type is a trait, so that rustc reports it as it does any unmet
//! bound, and names the type through aliases. `Rule<FIELD, IS_BROKEN>` holds only for `false`.
//! `FIELD` is the field's position, without which rustc would merge two fields' errors into one.
//!
//! An ordinary field is asked for [`Param`] or [`ResultField`], whose bounds are its rules. For a
//! field with options, generated code works out `IS_BROKEN` in a constant, which can ask anything
//! but costs rustc several times as much.

mod refusals;

use std::marker::PhantomData;

pub use refusals::*;

use crate::__private::{Limits, Optional, Plain, Shape};
use crate::scalar::LookupScalar;

/// A field's type is a scalar, or an `Option` of one.
#[diagnostic::on_unimplemented(
    message = "[not_flat_scalar] a field cannot be `{Self}`: a lookup carries only `int`, `bool`, \
        `string` and `double`",
    label = "if this is a newtype or a unit enum of your own, derive `LookupScalar` on it",
    note = "for a nested struct, a list or a map, declare each value that the flow needs as a \
        field",
    note = "for a time, add `#[manifest(via = triggers_core::via::UnixMillis)]`",
    note = "for any other type that has both `Display` and `FromStr`, add `#[manifest(display)]`",
    note = "for one that lacks them, write an adapter, and name it in `#[manifest(via = ..)]`"
)]
pub trait Flat<const FIELD: usize> {
    #[doc(hidden)]
    type Limits;
    #[doc(hidden)]
    type Presence;
    /// It has the field's `SHAPE` too.
    #[doc(hidden)]
    type Column;
    #[doc(hidden)]
    const SHAPE: &'static Shape;
}

#[doc(hidden)]
pub struct Presence<const IS_OPTION: bool>;

#[diagnostic::do_not_recommend]
impl<T: LookupScalar, const FIELD: usize> Flat<FIELD> for T {
    type Limits = T::__Limits;
    type Presence = Presence<false>;
    type Column = Plain<T>;
    const SHAPE: &'static Shape = Plain::<T>::SHAPE;
}

#[diagnostic::do_not_recommend]
impl<T: LookupScalar, const FIELD: usize> Flat<FIELD> for Option<T> {
    type Limits = T::__Limits;
    type Presence = Presence<true>;
    type Column = Optional<T>;
    const SHAPE: &'static Shape = Optional::<T>::SHAPE;
}

// This impl never applies. If rustc had only one to try, it would go on to that impl's bound and
// report `CustomScalar`, once for all fields of a type. With two that fail, it reports `Flat`.
#[diagnostic::do_not_recommend]
impl<T, const FIELD: usize> Flat<FIELD> for T
where
    Decoy<T>: Never,
{
    type Limits = ();
    type Presence = ();
    type Column = ();
    const SHAPE: &'static Shape = Plain::<bool>::SHAPE;
}

pub(crate) struct Decoy<T: ?Sized>(PhantomData<T>);

pub(crate) trait Never {}

macro_rules! roles {
    ($(#[doc = $doc:literal] $role:ident: $($rule:ident($is_broken:ident)),*;)*) => {$(
        #[doc = $doc]
        pub trait $role<const FIELD: usize> {
            // Generated code asks for a type and not for a constant. Only then does rustc show the
            // message of the bound that failed, and not this trait's.
            #[doc(hidden)]
            type Column;
        }

        impl<
            T,
            const FIELD: usize,
            const NO_READ: bool,
            const NO_WRITE: bool,
            const HIDES_CHECKS: bool,
            const IS_OPTION: bool,
        > $role<FIELD> for T
        where
            T: Flat<
                FIELD,
                Limits = Limits<NO_READ, NO_WRITE, HIDES_CHECKS>,
                Presence = Presence<IS_OPTION>,
            >,
            $(T: $rule<FIELD, $is_broken>,)*
        {
            type Column = T::Column;
        }
    )*};
}

roles! {
    /// The type may be a param.
    Param: Receivable(NO_READ), Required(IS_OPTION), Validated(HIDES_CHECKS);
    /// The type may be a param of a `callable` struct.
    CallableParam:
        Receivable(NO_READ), Required(IS_OPTION), Validated(HIDES_CHECKS), Sendable(NO_WRITE);
    /// The type may be a result field.
    ResultField: Sendable(NO_WRITE);
    /// The type may be a result field of a `callable` struct.
    CallableResultField: Sendable(NO_WRITE), Receivable(NO_READ);
}

/// A skipped field that has to be decoded is filled by its default.
#[diagnostic::on_unimplemented(
    message = "a skipped field is filled by its default, but `{Self}` has none",
    label = "implement `Default` for it, or name a function with `#[serde(default = \"path\")]`"
)]
pub trait Skippable {
    #[doc(hidden)]
    fn fill() -> Self;
}

#[diagnostic::do_not_recommend]
impl<T: Default> Skippable for T {
    fn fill() -> Self {
        Self::default()
    }
}
