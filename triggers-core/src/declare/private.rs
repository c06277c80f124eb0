//! What generated code calls. None of it is public API.

pub use std::option::Option::{None, Some};
pub use std::result::Result::{Err, Ok};
pub use std::string::String;

pub use crate::declare::scalar::enums::{Enumerated, Variant};
pub use crate::declare::scalar::listing::{of_enum as values_of_enum, through as values_through};
pub use crate::declare::scalar::newtype::{Builds, Sends};
pub use crate::declare::scalar::{Derived, Receive, Transmit};
use crate::declare::wire::InputField;
pub use crate::declare::wire::reply::{decode as decode_reply, encode as encode_reply};
pub use crate::declare::wire::request::{decode as decode_request, encode as encode_request};
pub use crate::declare::wire::{
    AskWanted, Form, ListValues, Output, Sent, Shape, Value, lend, slot,
};

/// Generated code glob-imports this into a block of its own. Nothing here can hide an author's
/// type: the trait comes in unnamed, and the other names begin with two underscores.
pub mod prelude {
    pub use crate::declare::rules::{Fallback as _, UnfitFallback as _};
    pub use crate::{__private as __codec, rules as __rules};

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
pub const fn declare<const N: usize>(
    names: [&'static str; N],
    shapes: [&'static Shape; N],
) -> [InputField; N] {
    let shape = &Shape::BLANK;
    let mut fields = [InputField { name: "", ty: shape.declared, required: true, shape }; N];
    let mut index = 0;
    while index < N {
        let (name, shape) = (names[index], shapes[index]);
        fields[index] = InputField { name, ty: shape.declared, required: shape.required, shape };
        index += 1;
    }
    fields
}

#[cold]
pub fn unfilled() -> ! {
    unreachable!("decoding succeeds only when every slot is filled")
}
