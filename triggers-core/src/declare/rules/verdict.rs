//! The question that rustc is asked about a field, and the verdicts that accept it.

use super::Decoy;
use crate::declare::scalar::erased::{BothWays, Directions, Received, Replied};
use crate::declare::wire::Shape;

/// A number below 10 accepts a field, and any other is that of a refusal.
pub type Verdict = u8;

/// The type of the field at `POSITION` is accepted with `VERDICT`, to travel by the route `R`.
pub trait Judged<R, const POSITION: usize, const VERDICT: Verdict> {
    const SHAPE: &'static Shape;
}

impl<T: ?Sized, R, const POSITION: usize, const VERDICT: Verdict> Judged<R, POSITION, VERDICT> for T
where
    Number<VERDICT>: Evaluated<Number: Ruled<T, R, POSITION>>,
{
    const SHAPE: &'static Shape = <Number<VERDICT> as Evaluated>::Number::SHAPE;
}

/// A verdict as a type. The traits behind [`Judged`] are asked of it. If they were asked of the
/// field's type, as `Judged` is, rustc would print that trait's message and not theirs.
pub struct Number<const VERDICT: Verdict>;

/// Has a verdict evaluated before an impl of [`Ruled`] is looked for. Otherwise rustc's next solver
/// would try them all, and could not say which bound is unmet.
pub trait Evaluated {
    type Number;
}

impl<const VERDICT: Verdict> Evaluated for Number<VERDICT> {
    type Number = Self;
}

/// It has one impl for each verdict.
///
/// For a type that is written as a standard scalar, which most are, the derive saves the probes
/// and writes the verdict as a number. So this message is seen only if the name misleads.
#[diagnostic::on_unimplemented(
    message = "[not_flat_scalar] this type is written like a standard scalar, but it is `{T}`",
    label = "use the standard type, or give this one a name of its own"
)]
pub trait Ruled<T: ?Sized, R, const POSITION: usize> {
    const SHAPE: &'static Shape = &Shape::BLANK;
}

// An impl has its verdict as a literal, which rustc can rule out without evaluating it.
macro_rules! accepted {
    ($($number:literal $name:ident: $ty:ty, $directions:ident::$shape:ident;)*) => {$(
        pub(super) const $name: Verdict = $number;

        #[diagnostic::do_not_recommend]
        impl<T, R, const POSITION: usize> Ruled<$ty, R, POSITION> for Number<$number>
        where
            $directions: Directions<T, R>,
        {
            const SHAPE: &'static Shape = &<$directions as Directions<T, R>>::$shape;
        }
    )*};
}

accepted! {
    0 RECEIVED: T, Received::REQUIRED;
    1 REPLIED: T, Replied::REQUIRED;
    2 BOTH_WAYS: T, BothWays::REQUIRED;
    3 REPLIED_IF_SOME: Option<T>, Replied::OPTIONAL;
    4 BOTH_WAYS_IF_SOME: Option<T>, BothWays::OPTIONAL;
}

#[diagnostic::do_not_recommend]
impl<R, const POSITION: usize> Ruled<Decoy<()>, R, POSITION> for Number<3> {}

#[diagnostic::do_not_recommend]
impl<R, const POSITION: usize> Ruled<Decoy<()>, R, POSITION> for Number<4> {}

/// There is nothing to refuse, and no codec is wanted.
pub const PASSES: Verdict = 5;

#[diagnostic::do_not_recommend]
impl<T: ?Sized, R, const POSITION: usize> Ruled<T, R, POSITION> for Number<5> {}
