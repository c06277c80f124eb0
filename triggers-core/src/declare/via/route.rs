//! The route of `#[manifest(via = A)]`.

use std::marker::PhantomData;

use super::{FromWire, ToWire};
use crate::declare::scalar::custom::converted_form;
use crate::declare::scalar::route::{Reads, Writes};
use crate::declare::wire::{Form, Output, Sent, Value};

/// `#[manifest(via = A)]`.
#[derive(Debug)]
pub struct Via<A>(PhantomData<A>);

impl<T, A: FromWire<T>> Reads<T> for Via<A> {
    const FORM: Form = converted_form::<A::Wire>(A::EXPECTED, A::FORMAT);

    #[inline]
    fn read(value: Value<'_, '_>) -> Option<T> {
        A::__read(value)
    }
}

impl<T, A: ToWire<T>> Writes<T> for Via<A> {
    const FORM: Form = converted_form::<A::Wire>(A::EXPECTED, A::FORMAT);

    #[inline]
    fn write(value: &T, output: Output<'_, '_>) -> Sent {
        A::__write(value, output)
    }
}
