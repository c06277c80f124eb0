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
/// | `serde = "string"` | field | Declares it as that type, and uses its serde impls |
/// | `via = Adapter` | field | Converts a type from another crate, such as a time |
/// | `type = "int"` | field | Declares a `double` as `int`, or the reverse |
/// | `required` | field | Overrules serde's `default` and `skip_serializing_if` |
/// | `callable` | struct | Also writes the encoder that a caller needs |
/// | `crate = "path"` | struct | Says where `triggers_core` is |
#[proc_macro_derive(LookupParams, attributes(manifest, serde))]
pub fn derive_params(input: TokenStream) -> TokenStream {
    expand::derive(parse_macro_input!(input as DeriveInput), Derive::Record(Direction::Params))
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
/// | `serde = "string"` | field | Declares it as that type, and uses its serde impls |
/// | `via = Adapter` | field | Converts a type from another crate, such as a time |
/// | `type = "int"` | field | Declares a `double` as `int`, or the reverse |
/// | `required` | field | Overrules serde's `default` |
/// | `callable` | struct | Also writes the decoder that a caller needs |
/// | `crate = "path"` | struct | Says where `triggers_core` is |
#[proc_macro_derive(LookupResult, attributes(manifest, serde))]
pub fn derive_result(input: TokenStream) -> TokenStream {
    expand::derive(parse_macro_input!(input as DeriveInput), Derive::Record(Direction::Result))
        .into()
}

/// Makes a newtype or an enum usable as a field.
///
/// The type has one route, which is the way that it travels in both directions:
///
/// | `#[manifest(..)]` | It travels |
/// |---|---|
/// | `serde = "string"`, `"int"`, `"double"`, `"bool"` | Through `Serialize` and `Deserialize` |
/// | `display` | Through `Display` and `FromStr` |
/// | `try_from` | As the value inside it, and is built by its `TryFrom` |
/// | `inner` | As the value inside it, and none of its own code runs |
/// | `type = "string"`, `type = "int"` | As its variant's name, or as its discriminant |
///
/// With none of these, a unit enum or a newtype of a standard scalar takes `serde` if it has a
/// serde impl. A type with no serde impl takes `try_from` if it has a `TryFrom` that can fail, and
/// otherwise `inner` or its variants' names. Any other type is refused until it names its route.
///
/// | `#[manifest(..)]` | On | Effect |
/// |---|---|---|
/// | `via = Adapter` | newtype, or its field | Converts an inner type from another crate |
/// | `display` | its field, or beside `inner` or `try_from` | Uses the inner type's impls |
/// | `rename = "gold"` | variant | Sets the value on the wire |
/// | `skip` | variant | Neither accepts nor sends it |
/// | `crate = "path"` | newtype, enum | Says where `triggers_core` is |
///
/// A `#[serde(other)]` variant takes the values that no other variant has.
#[proc_macro_derive(LookupScalar, attributes(manifest, serde))]
pub fn derive_scalar(input: TokenStream) -> TokenStream {
    expand::derive(parse_macro_input!(input as DeriveInput), Derive::Scalar).into()
}

#[doc = include_str!("lookups/reference.md")]
#[proc_macro_attribute]
pub fn lookups(options: TokenStream, item: TokenStream) -> TokenStream {
    lookups::attribute(options.into(), parse_macro_input!(item)).into()
}
