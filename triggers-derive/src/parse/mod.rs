//! Reads the derive's input into the model.

mod item;
mod options;

use proc_macro2::{Span, TokenStream};
use serde_derive_internals::{Ctxt, attr as serde};
use syn::ext::IdentExt;
use syn::{Data, DeriveInput, Fields, Ident, Member};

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
    Container {
        ident: &input.ident,
        generics: &input.generics,
        options,
        serde,
        numbered_at: item::numbered_at(input),
        allows_deprecated: item::allows_deprecated(input),
    }
}

pub fn body<'a>(
    input: &'a DeriveInput,
    derive: Derive,
    container: &Container,
) -> Result<Body<'a>, Refusal> {
    item::check_supported(input, derive)?;
    let fields = |fields: &'a Fields, site| {
        let fields = fields.iter().zip(fields.members());
        fields.map(|(one, member)| field(one, member, site, container)).collect()
    };
    Ok(match (derive, &input.data) {
        (Derive::Record(direction), Data::Struct(data)) => {
            Body::Record(direction, fields(&data.fields, Site::Field))
        }
        (Derive::Scalar, Data::Struct(data)) => {
            let values = data.fields.iter().enumerate().filter(|(_, one)| !item::is_marker(one));
            match (&values.collect::<Vec<_>>()[..], &data.fields) {
                (&[(position, _)], all) => {
                    Body::Newtype(Newtype { fields: fields(all, Site::NewtypeField), position })
                }
                (_, Fields::Unnamed(all)) => Body::OtherStruct(Place::of(all)),
                _ => Body::OtherStruct(Place::of(&input.ident)),
            }
        }
        (_, Data::Enum(data)) => {
            let variants = data.variants.iter().zip(item::discriminants(input, data));
            Body::Enum(variants.map(|(one, number)| variant(one, number, container)).collect())
        }
        (_, Data::Union(_)) => unreachable!("a union is unsupported"),
    })
}

fn field<'a>(
    field: &'a syn::Field,
    member: Member,
    site: Site,
    container: &Container,
) -> Field<'a> {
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
    Field { ident: field.ident.as_ref(), member, ty: &field.ty, options, serde }
}

fn variant<'a>(
    variant: &'a syn::Variant,
    discriminant: TokenStream,
    container: &Container,
) -> Variant<'a> {
    let mut options = options::read(
        &variant.attrs,
        Site::Variant,
        format!("variant `{}`", variant.ident.unraw()),
    );
    let mut serde = ask_serde(&mut options, |cx| serde::Variant::from_ast(cx, variant));
    if can_rename(&variant.ident, container) {
        serde.rename_by_rules(container.serde.rename_all_rules());
    }
    let data_at = (!matches!(variant.fields, Fields::Unit)).then(|| Place::of(&variant.fields));
    Variant { ident: &variant.ident, data_at, discriminant, options, serde }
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
