//! Puts a route behind `dyn Any`. These functions are compiled once for each type and route,
//! however many fields have them, and they are all the generic code that a struct costs.

use std::any::Any;
use std::marker::PhantomData;

use super::route::{Reads, Writes};
use crate::declare::wire::{Fill, Form, Output, Sent, Shape, Unsendable, Value, put};

/// A field is only received: a service's param.
pub struct Received;
/// A field is only sent: a service's result field.
pub struct Replied;
/// A field of a `callable` struct travels both ways.
pub struct BothWays;

/// The shapes of fields that travel in these directions, by the route `R`.
pub trait Directions<T, R> {
    const FORM: Form;
    /// For a field of type `T`.
    const REQUIRED: Shape;
    /// For a field of type `Option<T>`.
    const OPTIONAL: Shape;
}

impl<T: Any, R: Reads<T>> Directions<T, R> for Received {
    const FORM: Form = R::FORM;
    const REQUIRED: Shape = Shape {
        fill: Some(Fill { read: Erased::<T, R>::read, finish: is_filled::<T> }),
        ..Shape::new(R::FORM, true)
    };
    const OPTIONAL: Shape = Shape {
        fill: Some(Fill { read: Erased::<T, R>::read_some, finish: or_none::<T> }),
        ..Shape::new(R::FORM, false)
    };
}

impl<T: Any, R: Writes<T>> Directions<T, R> for Replied {
    const FORM: Form = R::FORM;
    const REQUIRED: Shape = Shape { send: Some(Erased::<T, R>::send), ..Shape::new(R::FORM, true) };
    const OPTIONAL: Shape =
        Shape { send: Some(Erased::<T, R>::send_if_some), ..Shape::new(R::FORM, false) };
}

impl<T: Any, R: Reads<T> + Writes<T>> Directions<T, R> for BothWays {
    const FORM: Form = <R as Reads<T>>::FORM;
    const REQUIRED: Shape =
        Shape { send: Some(Erased::<T, R>::send), ..<Received as Directions<T, R>>::REQUIRED };
    const OPTIONAL: Shape = Shape {
        send: Some(Erased::<T, R>::send_if_some),
        ..<Received as Directions<T, R>>::OPTIONAL
    };
}

struct Erased<T, R>(PhantomData<(T, R)>);

impl<T: Any, R: Reads<T>> Erased<T, R> {
    fn read(slot: &mut dyn Any, value: Value<'_, '_>) -> Option<bool> {
        put(slot, R::read(value)?)
    }

    fn read_some(slot: &mut dyn Any, value: Value<'_, '_>) -> Option<bool> {
        put(slot, Some(R::read(value)?))
    }
}

fn is_filled<T: Any>(slot: &mut dyn Any) -> bool {
    matches!(slot.downcast_mut::<Option<T>>(), Some(Some(_)))
}

fn or_none<T: Any>(slot: &mut dyn Any) -> bool {
    slot.downcast_mut::<Option<Option<T>>>().map(Option::get_or_insert_default).is_some()
}

impl<T: Any, R: Writes<T>> Erased<T, R> {
    fn send(field: &dyn Any, output: Output<'_, '_>) -> Sent {
        R::write(field.downcast_ref().ok_or(Unsendable::NoWireForm)?, output)
    }

    fn send_if_some(field: &dyn Any, output: Output<'_, '_>) -> Sent {
        match field.downcast_ref::<Option<T>>().ok_or(Unsendable::NoWireForm)? {
            Some(value) => R::write(value, output),
            None => Ok(()),
        }
    }
}
