//! The derive macros of `triggers-core`. Depend on that crate, which re-exports them.
//!
//! Each derive runs three steps: `parse` reads the item into a model, `check` decides what to
//! refuse, and `expand` writes the code. Only types are left for rustc to judge.

mod check;
mod expand;
mod lookups;
mod model;
mod parse;
mod refusal;
mod spelling;
mod wire_names;

use proc_macro::TokenStream;
use syn::{DeriveInput, parse_macro_input};

use crate::model::{Derive, Direction};

/// Derives a lookup's declared params, and their decoder, from a struct with named fields.
///
/// Every field is a required flat scalar. `#[serde(..)]` is read as serde reads it.
///
/// | `#[manifest(..)]` | On | Effect |
/// |---|---|---|
/// | `rename = "id"` | field | Sets the wire name, whatever serde's options say |
/// | `any_case` | either | Allows a wire name that is not snake_case, to match a Go tag |
/// | `skip` | field | Leaves it out; its default fills it |
/// | `display` | field | Declares it `string`, read through `FromStr` |
/// | `via = Adapter` | field | Converts a type from another crate, such as a time |
/// | `type = "int"` | field | Declares a `double` as `int`, or the reverse |
/// | `required` | field | Overrules serde's `default` and `skip_serializing_if` |
/// | `callable` | struct | Also writes the encoder that a caller needs |
/// | `crate = "path"` | struct | Says where `triggers_core` is |
#[proc_macro_derive(LookupParams, attributes(manifest, serde))]
pub fn derive_params(input: TokenStream) -> TokenStream {
    expand::derive(&parse_macro_input!(input as DeriveInput), Derive::Record(Direction::Params))
        .into()
}

/// Derives a lookup's declared result fields, and their encoder, from a struct with named fields.
///
/// Every field is a flat scalar or an `Option` of one; `None` is left out of the reply.
/// `#[serde(..)]` is read as serde reads it.
///
/// | `#[manifest(..)]` | On | Effect |
/// |---|---|---|
/// | `rename = "id"` | field | Sets the wire name, whatever serde's options say |
/// | `any_case` | either | Allows a wire name that is not snake_case, to match a Go tag |
/// | `skip` | field | Leaves it out |
/// | `display` | field | Declares it `string`, written through `Display` |
/// | `via = Adapter` | field | Converts a type from another crate, such as a time |
/// | `type = "int"` | field | Declares a `double` as `int`, or the reverse |
/// | `required` | field | Overrules serde's `default` |
/// | `callable` | struct | Also writes the decoder that a caller needs |
/// | `crate = "path"` | struct | Says where `triggers_core` is |
#[proc_macro_derive(LookupResult, attributes(manifest, serde))]
pub fn derive_result(input: TokenStream) -> TokenStream {
    expand::derive(&parse_macro_input!(input as DeriveInput), Derive::Record(Direction::Result))
        .into()
}

/// Makes a newtype of a scalar, or an enum of unit variants, usable as a field.
///
/// A newtype travels as the type inside it, and may have generics and `PhantomData` markers. If it
/// has `TryFrom<Inner>`, serde's `try_from` or `from`, or its own `Deserialize`, a param is built
/// that way, so its validation runs.
///
/// An enum travels as a `string`, under serde's names, and a `#[serde(other)]` variant takes
/// unknown values. One with an integer `repr` or explicit discriminants must give its `type`.
///
/// | `#[manifest(..)]` | On | Effect |
/// |---|---|---|
/// | `display` | newtype | A `string`, by its own `Display` and `FromStr`, or else its field's |
/// | `display` | its field | A `string`, through the inner type's `Display` and `FromStr` |
/// | `via = Adapter` | newtype, or its field | Converts an inner type from another crate |
/// | `display` | enum | A `string`, through its own `Display` and `FromStr` |
/// | `type = "int"`, `type = "string"` | enum | It travels as its discriminant, or as its name |
/// | `rename = "gold"` | variant | Sets the value on the wire |
/// | `skip` | variant | Neither accepts nor sends it |
/// | `crate = "path"` | newtype, enum | Says where `triggers_core` is |
#[proc_macro_derive(LookupScalar, attributes(manifest, serde))]
pub fn derive_scalar(input: TokenStream) -> TokenStream {
    expand::derive(&parse_macro_input!(input as DeriveInput), Derive::Scalar).into()
}

#[doc = include_str!("lookups/reference.md")]
#[proc_macro_attribute]
pub fn lookups(options: TokenStream, item: TokenStream) -> TokenStream {
    lookups::attribute(options.into(), parse_macro_input!(item)).into()
}
