//! A route is the way that a type travels. It is a type, with one trait for each direction.

use std::fmt::Display;
use std::str::FromStr;

use crate::declare::field_type::FieldType;
use crate::declare::wire::{Form, Output, Sent, Value};

/// A route by which a `T` can be received.
pub trait Reads<T> {
    const FORM: Form;

    /// `None` refuses the value.
    fn read(value: Value<'_, '_>) -> Option<T>;
}

/// A route by which a `T` can be sent.
pub trait Writes<T> {
    const FORM: Form;

    fn write(value: &T, output: Output<'_, '_>) -> Sent;
}

/// `#[manifest(display)]`.
pub struct Text;

const TEXT: Form = Form::new(FieldType::String, "a string");

impl<T: FromStr> Reads<T> for Text {
    const FORM: Form = TEXT.judged_by::<T>();

    #[inline]
    fn read(value: Value<'_, '_>) -> Option<T> {
        value.text(|text| text.parse().ok())
    }
}

impl<T: Display> Writes<T> for Text {
    const FORM: Form = TEXT;

    #[inline]
    fn write(value: &T, output: Output<'_, '_>) -> Sent {
        output.display(value)
    }
}
