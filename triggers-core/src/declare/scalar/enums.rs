//! An enum's table of variants, and the two routes that travel by it.

use super::route::{Reads, Writes};
use crate::declare::field_type::FieldType;
use crate::declare::wire::{Form, Output, Sent, Unsendable, Value};

/// What `#[derive(LookupScalar)]` says of an enum. A position counts its unit variants alone.
#[doc(hidden)]
pub trait Enumerated: Sized {
    const VARIANTS: &'static [Variant];
    /// Each name that is read, aliases too, with its variant's position. It is sorted.
    const NAMES: &'static [(&'static str, usize)];
    /// The position of the variant that has `#[serde(other)]`.
    const CATCH_ALL: Option<usize>;
    const HOLDS_DATA: bool;

    fn at(position: usize) -> Option<Self>;
    fn position(&self) -> Option<usize>;
}

/// One unit variant.
#[doc(hidden)]
pub struct Variant {
    pub ident: &'static str,
    pub is_read: bool,
    /// The name that it is sent under, unless it is skipped.
    pub sent_as: Option<&'static str>,
    pub discriminant: i128,
}

/// The variant that `value` is, with its name, unless it is never sent.
#[inline]
fn sent_variant<T: Enumerated>(value: &T) -> Result<(&'static Variant, &'static str), Unsendable> {
    let variant = &T::VARIANTS[value.position().ok_or(Unsendable::NoWireForm)?];
    Ok((variant, variant.sent_as.ok_or(Unsendable::NoWireForm)?))
}

/// `#[manifest(type = "string")]`.
pub struct Names;

impl<T: Enumerated> Reads<T> for Names {
    const FORM: Form = Form::new(FieldType::String, "a string");

    #[inline]
    fn read(value: Value<'_, '_>) -> Option<T> {
        T::at(read_name(value, T::NAMES, T::CATCH_ALL)?)
    }
}

impl<T: Enumerated> Writes<T> for Names {
    const FORM: Form = <Self as Reads<T>>::FORM;

    #[inline]
    fn write(value: &T, output: Output<'_, '_>) -> Sent {
        output.text(sent_variant(value)?.1)
    }
}

fn read_name(
    value: Value<'_, '_>,
    names: &[(&str, usize)],
    catch_all: Option<usize>,
) -> Option<usize> {
    value.text(|text| {
        // Names differ early, so a loop over bytes beats `memcmp`.
        let found = names.binary_search_by(|(name, _)| name.bytes().cmp(text.bytes()));
        found.ok().map(|index| names[index].1).or(catch_all)
    })
}

/// `#[manifest(type = "int")]`.
pub struct Discriminants;

impl<T: Enumerated> Reads<T> for Discriminants {
    const FORM: Form = Form::new(FieldType::Int, "an int");

    #[inline]
    fn read(value: Value<'_, '_>) -> Option<T> {
        let number = value.integer()?;
        let is_it = |variant: &Variant| variant.is_read && variant.discriminant == number;
        T::at(T::VARIANTS.iter().position(is_it).or(T::CATCH_ALL)?)
    }
}

impl<T: Enumerated> Writes<T> for Discriminants {
    const FORM: Form = <Self as Reads<T>>::FORM;

    #[inline]
    fn write(value: &T, output: Output<'_, '_>) -> Sent {
        output.integer(sent_variant(value)?.0.discriminant)
    }
}
