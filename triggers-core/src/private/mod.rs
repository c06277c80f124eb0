//! What generated code calls. None of it is public API.

mod erased;
mod halves;
mod probe;
mod shape;

pub use std::option::Option::None as Empty;

pub(crate) use erased::{Erased, Own};
pub use halves::{SerdeAs, Text, Via};
pub use probe::{GenericNewtype, Inside, Probe, With};

use crate::field::{FieldType, InputField};
pub use crate::scalar::{Codec, Newtype, WaysIn};
pub use crate::wire::reply::{decode as decode_reply, encode as encode_reply};
pub use crate::wire::request::{decode as decode_request, encode as encode_request};
pub use crate::wire::{Column, Output, Sent, Shape, Unsendable};

/// Generated code glob-imports this into a block of its own. Nothing here can hide an author's
/// type: the traits come in unnamed, and functions have their own namespace.
pub mod prelude {
    pub use super::probe::{InsideFallback as _, ProbeFallback as _, WithFallback as _};

    // A `let` or a parameter cannot shadow a constant, but it can shadow a function, and these
    // functions shadow any constant of the same name.
    pub fn __triggers_input() {}
    pub fn __triggers_output() {}
}

pub type Body = [u8];
pub type Decoded<P> = Result<P, crate::RequestError>;
pub type Encoded = Result<Vec<u8>, crate::ReplyError>;
pub type Called<T> = Result<T, crate::CallError>;
pub type Request = Vec<u8>;

/// A table's manifest fields.
pub const fn declare<const N: usize>(columns: &[Column], are_params: bool) -> [InputField; N] {
    let mut fields = [InputField { name: "", ty: FieldType::String, required: true }; N];
    let mut index = 0;
    while index < N {
        let Column { name, shape } = columns[index];
        // To compile quickly, a derive does not ask these of a type that is spelt like a standard
        // scalar. Only an alias with such a name can get this far.
        let misfits = if are_params {
            shape.cannot_be_received() || shape.is_optional()
        } else {
            shape.cannot_be_sent()
        };
        assert!(
            !misfits,
            "[not_flat_scalar] a field's type is named like a standard scalar, but is an alias of \
             one that cannot travel here; write the type itself"
        );
        fields[index] = InputField { name, ty: shape.declared, required: shape.required };
        index += 1;
    }
    fields
}

/// Empties a slot that decoding has filled.
pub fn take<T>(slot: &mut Option<T>) -> T {
    slot.take().expect("decoding succeeds only when every slot is filled")
}
