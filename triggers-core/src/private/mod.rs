//! What generated code calls. None of it is public API.

mod judge;
mod probe;

pub use std::option::Option::None as Empty;

pub use judge::{
    explain_param, explain_result, judge_newtype, judge_override, judge_param, judge_result, refuse,
};
pub use probe::{Inner, Probe};

use crate::field::{FieldType, InputField};
pub use crate::scalar::Codec;
pub use crate::wire::reply::encode;
pub use crate::wire::request::decode;
pub use crate::wire::{Column, Shape, Unsendable};

/// Generated code glob-imports this into a block of its own. Nothing here can hide an author's
/// type: the traits come in unnamed, and functions have their own namespace.
pub mod prelude {
    pub use super::probe::{Fallback as _, InnerFallback as _};

    // A `let` or a parameter cannot shadow a constant, but it can shadow a function, and these
    // functions shadow any constant of the same name.
    pub fn __triggers_input() {}
    pub fn __triggers_output() {}
}

pub type Encoded = Result<Vec<u8>, crate::wire::ReplyError>;

/// `Default`, with an error that says why it is needed.
#[diagnostic::on_unimplemented(
    message = "a skipped param is filled by its default, but `{Self}` has none",
    label = "does not implement `Default`",
    note = "implement `Default` for it, or name a function with `#[serde(default = \"path\")]`"
)]
pub trait SkippedParam {
    fn fill() -> Self;
}

#[diagnostic::do_not_recommend]
impl<T: Default> SkippedParam for T {
    fn fill() -> Self {
        Self::default()
    }
}

/// A table's manifest fields.
pub const fn declare<const N: usize>(columns: &[Column]) -> [InputField; N] {
    let mut fields = [InputField { name: "", ty: FieldType::String, required: true }; N];
    let mut index = 0;
    while index < N {
        let Column { name, shape: Shape { declared: ty, required, .. } } = columns[index];
        fields[index] = InputField { name, ty, required };
        index += 1;
    }
    fields
}

/// Empties a slot that [`decode`] has filled.
pub fn take<T>(slot: &mut Option<T>) -> T {
    slot.take().expect("`decode` succeeds only when every slot is filled")
}
