//! Which kinds of item each derive takes.

use serde_derive_internals::ungroup;
use syn::ext::IdentExt;
use syn::{Data, DeriveInput, Field, Fields, Ident, MetaList, Type};

use crate::model::{Derive, Options};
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

/// Where an enum shows that its variants have numbers of their own.
pub fn numbered_at(input: &DeriveInput) -> Option<Place> {
    let Data::Enum(data) = &input.data else { return None };
    let names_an_integer = |list: &MetaList| {
        list.tokens.clone().into_iter().any(|token| token.to_string().starts_with(['i', 'u']))
    };
    for attr in &input.attrs {
        if attr.path().is_ident("repr") && attr.meta.require_list().is_ok_and(names_an_integer) {
            return Some(Place::of(&attr.meta));
        }
    }
    let (_, discriminant) =
        data.variants.iter().find_map(|variant| variant.discriminant.as_ref())?;
    Some(Place::of(discriminant))
}

pub fn check_supported(
    input: &DeriveInput,
    derive: Derive,
    options: &Options,
) -> Result<(), Refusal> {
    let fault = match derive {
        Derive::Record(_) => record_fault(input),
        Derive::Scalar => scalar_fault(input, options),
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

fn scalar_fault(input: &DeriveInput, options: &Options) -> Option<Fault> {
    const SHAPES: &str = "use a newtype, such as `struct Id(String);`, or an enum of unit \
    variants; \
        for any other shape, implement `CustomScalar`";
    let (place, problem, fix) = match &input.data {
        Data::Struct(data) => match &data.fields {
            Fields::Unnamed(fields) => {
                match fields.unnamed.iter().filter(|field| !is_marker(field)).count() {
                    1 => return None,
                    count => (Place::of(fields), format!("it holds {count} values"), SHAPES),
                }
            }
            Fields::Named(_) => (Place::of(&input.ident), "it has named fields".to_owned(), SHAPES),
            Fields::Unit => (Place::of(&input.ident), "it holds no value".to_owned(), SHAPES),
        },
        // Its own `Display` and `FromStr` decide what its variants may hold.
        Data::Enum(_) if options.conversion.is_display() => return None,
        Data::Enum(data) if data.variants.is_empty() => (
            Place::of(&input.ident),
            "it has no variants".to_owned(),
            "add a unit variant for each value",
        ),
        Data::Enum(data) => {
            let variant =
                data.variants.iter().find(|variant| !matches!(variant.fields, Fields::Unit))?;
            (
                Place::of(&variant.fields),
                format!("variant `{}` holds data", variant.ident),
                "keep unit variants only, and declare the data as a field of its own",
            )
        }
        Data::Union(data) => (Place::of(&data.union_token), "it is a union".to_owned(), SHAPES),
    };
    Some(Fault {
        place,
        problem: format!("{problem}, and a scalar is exactly one flat value"),
        fix,
    })
}

fn generics_fault(input: &DeriveInput, derive: Derive) -> Option<Fault> {
    let generics = &input.generics;
    let is_newtype = derive == Derive::Scalar && matches!(input.data, Data::Struct(_));
    let (problem, fix) = if generics.lifetimes().next().is_some() {
        (
            "it borrows, and a lookup's values outlive the request",
            "remove the lifetime and own the data: use `String` in place of `&str`",
        )
    } else if generics.params.is_empty() || is_newtype {
        return None;
    } else {
        (
            "it is generic, and a declaration names one concrete type for each field",
            "write the concrete types",
        )
    };
    Some(Fault { place: Place::of(generics), problem: problem.to_owned(), fix })
}
