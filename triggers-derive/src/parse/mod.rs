//! Reads the derive's input into the model.

mod item;
mod options;

use proc_macro2::Span;
use serde_derive_internals::{Ctxt, attr as serde};
use syn::ext::IdentExt;
use syn::{Data, DeriveInput, Fields, Ident};

use self::options::Site;
use crate::model::{Body, Container, Derive, Field, Newtype, Options, Variant};
use crate::refusal::{Place, Refusal};

pub fn container(input: &DeriveInput, derive: Derive) -> Container<'_> {
    let site = match (derive, &input.data) {
        (Derive::Record(_), _) => Site::Record,
        (Derive::Scalar, Data::Enum(_)) => Site::Enum,
        (Derive::Scalar, _) => Site::Newtype,
    };
    let mut options = options::read(&input.attrs, site, format!("`{}`", input.ident.unraw()));
    let serde = ask_serde(&mut options, |cx| serde::Container::from_ast(cx, input));
    let numbered_at = item::numbered_at(input);
    Container { ident: &input.ident, generics: &input.generics, options, serde, numbered_at }
}

pub fn body<'a>(
    input: &'a DeriveInput,
    derive: Derive,
    container: &Container,
) -> Result<Body<'a>, Refusal> {
    item::check_supported(input, derive, &container.options)?;
    let fields =
        |fields: &'a Fields| fields.iter().map(|one| field(one, container)).collect::<Vec<_>>();
    Ok(match (derive, &input.data) {
        (Derive::Record(direction), Data::Struct(data)) => {
            Body::Record(direction, fields(&data.fields))
        }
        (Derive::Scalar, Data::Struct(data)) => {
            let position = data.fields.iter().position(|field| !item::is_marker(field));
            let position = position.expect("a newtype with no value is unsupported");
            Body::Newtype(Newtype { fields: fields(&data.fields), position })
        }
        (_, Data::Enum(data)) => {
            Body::Enum(data.variants.iter().map(|one| variant(one, container)).collect())
        }
        (_, Data::Union(_)) => unreachable!("a union is unsupported"),
    })
}

fn field<'a>(field: &'a syn::Field, container: &Container) -> Field<'a> {
    let site = if field.ident.is_some() { Site::Field } else { Site::NewtypeField };
    let mut options =
        options::read(&field.attrs, site, item::field_subject(field, container.ident));
    let unused_private_module = Ident::new("private", Span::call_site());
    let mut serde = ask_serde(&mut options, |cx| {
        serde::Field::from_ast(
            cx,
            0,
            field,
            None,
            container.serde.default(),
            &unused_private_module,
        )
    });
    if field.ident.as_ref().is_some_and(|ident| can_rename(ident, container)) {
        serde.rename_by_rules(container.serde.rename_all_rules());
    }
    Field { ident: field.ident.as_ref(), ty: &field.ty, options, serde }
}

fn variant<'a>(variant: &'a syn::Variant, container: &Container) -> Variant<'a> {
    let mut options = options::read(
        &variant.attrs,
        Site::Variant,
        format!("variant `{}`", variant.ident.unraw()),
    );
    let mut serde = ask_serde(&mut options, |cx| serde::Variant::from_ast(cx, variant));
    if can_rename(&variant.ident, container) {
        serde.rename_by_rules(container.serde.rename_all_rules());
    }
    let discriminant = variant.discriminant.as_ref().map(|(_, value)| value);
    Variant { ident: &variant.ident, discriminant, options, serde }
}

/// serde's `camelCase` slices off a name's first byte, and panics unless that is a whole letter.
fn can_rename(ident: &Ident, container: &Container) -> bool {
    let rules = container.serde.rename_all_rules();
    container.options.place("rename_all").is_none()
        || [rules.serialize, rules.deserialize]
            .iter()
            .all(|rule| rule.apply_to_field("a_b") != "aB")
        || ident.to_string().trim_start_matches('_').starts_with(|first: char| first.is_ascii())
}

/// Runs serde's own parser. Its complaints become ours, as the item may have no serde derive.
fn ask_serde<T>(options: &mut Options, parse: impl FnOnce(&Ctxt) -> T) -> T {
    let cx = Ctxt::new();
    let parsed = parse(&cx);
    if let Err(error) = cx.check() {
        let first = error.into_iter().next().expect("an error holds at least itself");
        options.malformed.get_or_insert(Refusal::new(
            "bad_attribute",
            Place::of(&first.to_compile_error()),
            format_args!("{} has a `serde` option that cannot be read: {first}", options.subject),
            "correct or remove it; serde's options decide names and skips here too",
        ));
    }
    parsed
}
