//! Which kinds of item each derive takes.

use proc_macro2::{Literal, TokenStream, TokenTree};
use quote::quote;
use serde_derive_internals::ungroup;
use syn::ext::IdentExt;
use syn::{Attribute, Data, DataEnum, DeriveInput, Field, Fields, Ident, Type};

use crate::model::Derive;
use crate::refusal::{Place, Refusal};
use crate::spelling;

/// How messages name a field of `owner`.
pub fn field_subject(field: &Field, owner: &Ident) -> String {
    match &field.ident {
        Some(ident) => format!("field `{}`", ident.unraw()),
        None => format!("the value in `{}`", owner.unraw()),
    }
}

pub fn is_marker(field: &Field) -> bool {
    spelling::is_named(&field.ty, "PhantomData")
}

/// The words inside each attribute of this name, such as `u8` in `#[repr(u8)]`.
fn words_in<'a>(
    attrs: &'a [Attribute],
    name: &'a str,
) -> impl Iterator<Item = (&'a Attribute, Ident)> {
    let lists = attrs.iter().filter(move |attr| attr.path().is_ident(name));
    lists.flat_map(|attr| {
        let tokens = attr.meta.require_list().map(|list| list.tokens.clone()).unwrap_or_default();
        tokens.into_iter().filter_map(move |token| match token {
            TokenTree::Ident(word) => Some((attr, word)),
            _ => None,
        })
    })
}

fn integer_repr(input: &DeriveInput) -> Option<(&Attribute, Ident)> {
    words_in(&input.attrs, "repr").find(|(_, word)| word.to_string().starts_with(['i', 'u']))
}

/// Where an enum shows that its variants have numbers of their own.
pub fn numbered_at(input: &DeriveInput) -> Option<Place> {
    let Data::Enum(data) = &input.data else { return None };
    if let Some((attr, _)) = integer_repr(input) {
        return Some(Place::of(&attr.meta));
    }
    let (_, discriminant) =
        data.variants.iter().find_map(|variant| variant.discriminant.as_ref())?;
    Some(Place::of(discriminant))
}

/// Each variant's discriminant, as an `i128`. A cast would not do, since an enum that holds data or
/// implements `Drop` cannot be cast.
pub fn discriminants(input: &DeriveInput, data: &DataEnum) -> Vec<TokenStream> {
    let repr = integer_repr(input).map_or_else(|| quote!(isize), |(_, repr)| quote!(#repr));
    let (mut written, mut since) = (None, 0);
    let mut discriminants = Vec::new();
    for variant in &data.variants {
        if let Some((_, value)) = &variant.discriminant {
            let typed = quote!(::core::convert::identity::<::core::primitive::#repr>(#value));
            (written, since) = (Some(quote!(#typed as ::core::primitive::i128 +)), 0);
        }
        let offset = Literal::i128_unsuffixed(since);
        discriminants.push(quote!(#written #offset));
        since += 1;
    }
    discriminants
}

/// Whether generated code may use what is deprecated. It says so only if it must, since the author
/// may have `forbid(deprecated)`.
pub fn allows_deprecated(input: &DeriveInput) -> bool {
    let says_so = |attrs: &[Attribute]| {
        let mut allowed = words_in(attrs, "allow").chain(words_in(attrs, "expect"));
        attrs.iter().any(|attr| attr.path().is_ident("deprecated"))
            || allowed.any(|(_, lint)| lint == "deprecated")
    };
    says_so(&input.attrs)
        || match &input.data {
            Data::Struct(data) => data.fields.iter().any(|field| says_so(&field.attrs)),
            Data::Enum(data) => data.variants.iter().any(|variant| says_so(&variant.attrs)),
            Data::Union(_) => false,
        }
}

pub fn check_supported(input: &DeriveInput, derive: Derive) -> Result<(), Refusal> {
    let fault = match derive {
        Derive::Record(_) => record_fault(input),
        Derive::Scalar => scalar_fault(input),
    };
    let Some(Fault { place, problem, fix }) = fault.or_else(|| generics_fault(input, derive))
    else {
        return check_sized(input);
    };
    let problem = format!("`{}` cannot derive `{}`: {problem}", input.ident, derive.name());
    Err(Refusal::new("unsupported_item", place, problem, fix))
}

/// A field of `str`, `[T]` or `dyn Trait` leaves the struct without a size, so that no code can be
/// generated for it, not even the checks of its other fields.
fn check_sized(input: &DeriveInput) -> Result<(), Refusal> {
    let Data::Struct(data) = &input.data else { return Ok(()) };
    for field in &data.fields {
        let fix = match ungroup(&field.ty) {
            Type::Path(ty) if ty.path.is_ident("str") => "use `String`",
            Type::Slice(_) | Type::TraitObject(_) => {
                "declare each value that the flow needs as a field"
            }
            _ => continue,
        };
        let subject = field_subject(field, &input.ident);
        let problem = format!(
            "{subject} is not a flat scalar: its type has no size, so it cannot hold a value"
        );
        return Err(Refusal::new("not_flat_scalar", Place::of(&field.ty), problem, fix));
    }
    Ok(())
}

struct Fault {
    place: Place,
    problem: String,
    fix: &'static str,
}

fn record_fault(input: &DeriveInput) -> Option<Fault> {
    let (place, kind, fix) = match &input.data {
        Data::Struct(data) => match &data.fields {
            Fields::Named(_) | Fields::Unit => return None,
            Fields::Unnamed(fields) => (
                Place::of(fields),
                "a tuple struct",
                "name the fields, as in `{ id: String }`; for a newtype that is one field's type, \
                 derive `LookupScalar`",
            ),
        },
        Data::Enum(data) => (
            Place::of(&data.enum_token),
            "an enum",
            "use a struct; for an enum that is one field's type, derive `LookupScalar`",
        ),
        Data::Union(data) => (Place::of(&data.union_token), "a union", "use a struct"),
    };
    let problem = format!("it is {kind}, and a lookup declares one fixed list of named fields");
    Some(Fault { place, problem, fix })
}

fn scalar_fault(input: &DeriveInput) -> Option<Fault> {
    let (place, problem, fix) = match &input.data {
        Data::Enum(data) if data.variants.is_empty() => {
            (Place::of(&input.ident), "it has no variants", "add a unit variant for each value")
        }
        Data::Union(data) => (
            Place::of(&data.union_token),
            "it is a union",
            "use a newtype, such as `struct Id(String);`, or implement `CustomScalar`",
        ),
        Data::Struct(_) | Data::Enum(_) => return None,
    };
    Some(Fault {
        place,
        problem: format!("{problem}, and a scalar is exactly one flat value"),
        fix,
    })
}

fn generics_fault(input: &DeriveInput, derive: Derive) -> Option<Fault> {
    let generics = &input.generics;
    let (problem, fix) = if generics.lifetimes().next().is_some() {
        (
            "it borrows, and a lookup's values outlive the request",
            "remove the lifetime and own the data: use `String` in place of `&str`",
        )
    } else if generics.params.is_empty() || derive == Derive::Scalar {
        return None;
    } else {
        (
            "it is generic, and a declaration names one concrete type for each field",
            "write the concrete types",
        )
    };
    Some(Fault { place: Place::of(generics), problem: problem.to_owned(), fix })
}
