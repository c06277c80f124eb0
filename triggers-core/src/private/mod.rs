//! What generated code calls. None of it is public API.

mod erased;
mod halves;
mod probe;
mod shape;

pub use std::option::Option::None as Empty;

pub use erased::{Optional, Plain};
pub use halves::{SerdeAs, Text, Via};
pub use probe::{GenericNewtype, Inside, Probe, With};

pub use crate::scalar::{Codec, Constructors, Limits, Newtype};
pub use crate::wire::reply::{decode as decode_reply, encode as encode_reply};
pub use crate::wire::request::{decode as decode_request, encode as encode_request};
use crate::wire::{InputField, Kind};
pub use crate::wire::{Output, Sent, Shape, Unsendable, lend, slot};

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

/// A struct's `FIELDS`. One call for the list compiles sooner than one for each field.
#[track_caller]
pub const fn declare<const N: usize>(
    are_params: bool,
    names: [&'static str; N],
    shapes: [&'static Shape; N],
) -> [InputField; N] {
    let shape = &Shape::NOT_FLAT;
    let mut fields = [InputField { name: "", ty: shape.declared, required: true, shape }; N];
    let mut index = 0;
    while index < N {
        let (name, shape) = (names[index], shapes[index]);
        // The rules have said this already, unless the type is named like a standard scalar, or
        // is a generic newtype with a format of its own.
        let fits = match are_params {
            true => shape.fill.is_some() & shape.required,
            false => shape.send.is_some(),
        };
        assert!(
            fits || matches!(shape.kind, Kind::Excused),
            "[wrong_direction] a field's type cannot travel here: a param is received and is no \
             `Option`, and a result field is sent"
        );
        fields[index] = InputField { name, ty: shape.declared, required: shape.required, shape };
        index += 1;
    }
    fields
}

/// The value in a slot that decoding has filled.
pub fn take<T>(slot: Option<T>) -> T {
    slot.expect("decoding succeeds only when every slot is filled")
}
