//! The types that a param or a result field may have.

mod builtin;
mod codec;
mod custom;
pub(crate) mod newtype;

pub use codec::Codec;
pub use custom::{CustomScalar, WireType};
pub use newtype::{Constructors, Form, Newtype};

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
    #[doc(hidden)]
    const __CODEC: Codec<Self>;

    #[doc(hidden)]
    type __Limits;
}

/// What a scalar's codec cannot do, as a type, so that a bound can ask about it.
#[doc(hidden)]
pub struct Limits<
    const NO_READ: bool = false,
    const NO_WRITE: bool = false,
    const HIDES_CHECKS: bool = false,
>;
