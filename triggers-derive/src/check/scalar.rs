//! The rules for `LookupScalar`.

use std::collections::HashMap;

use super::codec;
use crate::model::{Container, Direction, Newtype, Variant, WireType};
use crate::refusal::{Place, Refusal};

pub fn newtype(container: &Container, newtype: &Newtype) -> Option<Refusal> {
    let options = newtype.fields.iter().map(|field| &field.options);
    let malformed = [&container.options]
        .into_iter()
        .chain(options)
        .find_map(|options| options.malformed.clone());
    if malformed.is_some() || !container.options.conversion.is_none() {
        return malformed;
    }
    codec::on_newtype(&container.options).or_else(|| {
        codec::on_field(&newtype.value().options, &[Direction::Params, Direction::Result])
    })
}

pub fn variants(container: &Container, variants: &[Variant]) -> Vec<Refusal> {
    let options = &container.options;
    let mut refusals = Vec::from_iter(options.malformed.clone().or_else(|| wire_type(container)));
    // Only an enum that travels by name has to agree with serde's names.
    let is_named =
        options.conversion.is_none() && !matches!(options.declared, Some((WireType::Int, _)));
    if is_named && refusals.is_empty() {
        refusals.extend(codec::on_enum(options));
    }

    let (mut accepted, mut sent) = (HashMap::new(), HashMap::new());
    let mut catch_all = None;
    for variant in variants {
        let mut refusal = variant.options.malformed.clone();
        refusal = refusal.or(second_catch_all(variant, &mut catch_all));
        if is_named {
            refusal = refusal
                .or(codec::on_enum(&variant.options))
                .or(duplicate(variant, Direction::Params, &mut accepted))
                .or(duplicate(variant, Direction::Result, &mut sent));
        }
        refusals.extend(refusal);
    }
    refusals
}

/// An enum that has numbers may be sent by them elsewhere, as serde_repr does, so it has to choose.
fn wire_type(container: &Container) -> Option<Refusal> {
    let (subject, is_display) =
        (&container.options.subject, container.options.conversion.is_display());
    match container.options.declared {
        None if is_display => None,
        None => Some(Refusal::new(
            "ambiguous_enum",
            container.numbered_at?,
            format_args!("{subject} has numbers as well as names, and could travel as either"),
            "add `#[manifest(type = \"int\")]` to send its discriminants, or \
             `#[manifest(type = \"string\")]` to send its names",
        )),
        Some((WireType::String, _)) => None,
        Some((WireType::Int, _)) if !is_display => None,
        Some((_, place)) if is_display => Some(Refusal::new(
            "type_override_mismatch",
            place,
            format_args!("{subject} is `display`, so it travels as a `string`"),
            "remove `type`",
        )),
        Some((_, place)) => Some(Refusal::new(
            "type_override_mismatch",
            place,
            format_args!("{subject} is an enum, which travels as an `int` or a `string`"),
            "write `type = \"int\"` to send its discriminants, or `type = \"string\"` for its \
             names",
        )),
    }
}

fn second_catch_all<'a>(variant: &'a Variant, first: &mut Option<&'a str>) -> Option<Refusal> {
    let (place, subject) = (variant.options.place("other")?, variant.options.subject.as_str());
    let earlier = first.replace(subject)?;
    Some(Refusal::new(
        "bad_attribute",
        place,
        format_args!("{earlier} and {subject} both take unknown values"),
        "keep `#[serde(other)]` on one variant",
    ))
}

fn duplicate<'a>(
    variant: &'a Variant,
    direction: Direction,
    taken: &mut HashMap<&'a str, &'a str>,
) -> Option<Refusal> {
    let subject = variant.options.subject.as_str();
    let mut clash = None;
    for name in variant.wire_names(direction) {
        let owner = *taken.entry(name).or_insert(subject);
        if owner != subject {
            clash = Some(Refusal::new(
                "duplicate_wire_name",
                Place::of(variant.ident),
                format_args!(
                    "{subject} and {owner} are both {name:?} on the wire, so a reader could not \
                     tell them apart"
                ),
                r#"give one of them another name, with `#[manifest(rename = "..")]`"#,
            ));
        }
    }
    clash
}
