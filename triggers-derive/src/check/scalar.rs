//! The rules for `LookupScalar`.

use std::collections::HashMap;

use super::codec;
use crate::model::{Container, Conversion, Direction, Newtype, Options, Variant, WireType};
use crate::refusal::{Place, Refusal};

pub fn newtype(container: &Container, newtype: &Newtype) -> Option<Refusal> {
    let (options, value) = (&container.options, &newtype.value().options);
    let mut all = [options].into_iter().chain(newtype.fields.iter().map(|field| &field.options));
    if let Some(malformed) = all.find_map(|options| options.malformed.clone()) {
        return Some(malformed);
    }
    if matches!(options.conversion, Conversion::Serde(_)) {
        return unseen_option(container, value);
    }
    let has_own_format = options.conversion.is_display() && value.conversion.is_none();
    if options.build.is_some() || has_own_format {
        return None;
    }
    if !container.generics.params.is_empty() {
        return Some(generic_without_route(
            container,
            "add `#[manifest(inner)]` to send the value inside it and run none of its own code, or \
             `#[manifest(try_from)]` to check that value by its `TryFrom`; to travel through its \
             serde impls, add `#[manifest(serde = \"string\")]`, or \"int\", \"double\" or \
             \"bool\"",
        ));
    }
    if !options.conversion.is_none() || !value.conversion.is_none() {
        return None;
    }
    codec::on_scalar(options).or_else(|| codec::on_inner_value(value))
}

/// Checks a struct that holds no value, or several, at `place`.
pub fn other_struct(container: &Container, place: Place) -> Option<Refusal> {
    let options = &container.options;
    let is_whole = matches!(options.conversion, Conversion::Display | Conversion::Serde(_));
    if options.malformed.is_some() || (is_whole && options.build.is_none()) {
        return options.malformed.clone();
    }
    // Whether it has serde impls decides the advice, and rustc can say only if it is not generic.
    let is_left_to_rustc = container.generics.params.is_empty() && !is_whole;
    (!is_left_to_rustc).then(|| {
        Refusal::new(
            "unsupported_item",
            place,
            format_args!(
                "{} cannot travel as the value inside it: it does not hold exactly one",
                options.subject
            ),
            "use a newtype, such as `struct Id(String);`, or implement `CustomScalar`",
        )
    })
}

fn generic_without_route(container: &Container, fix: &str) -> Refusal {
    Refusal::new(
        "ambiguous_scalar",
        Place::of(container.generics),
        format_args!(
            "{} is generic, so its derive cannot see which impls it has, and it must say how it \
             travels",
            container.options.subject
        ),
        fix,
    )
}

/// An option on a part of a scalar that travels through code of its own, which would not see it.
fn unseen_option(container: &Container, part: &Options) -> Option<Refusal> {
    let &(name, place) = part.written.first()?;
    Some(Refusal::new(
        "bad_attribute",
        place,
        format_args!(
            "{} has the `manifest` option `{name}`, but {} travels through its own code, which \
             does not see it",
            part.subject, container.options.subject
        ),
        "remove the option, and have that code do the same",
    ))
}

pub fn variants(container: &Container, variants: &[Variant]) -> Vec<Refusal> {
    let options = &container.options;
    let holds_data = variants.iter().any(|variant| variant.data_at.is_some());
    let is_whole = !options.conversion.is_none();
    let mut refusal = options.malformed.clone();
    if !is_whole && !container.generics.params.is_empty() {
        let fix = "add `#[manifest(display)]`, or `#[manifest(serde = \"string\")]`";
        refusal = refusal.or_else(|| Some(generic_without_route(container, fix)));
    }
    if holds_data && !is_whole {
        // rustc refuses it, with advice that depends on whether it has serde impls.
        return Vec::from_iter(refusal);
    }
    // Only an enum that may travel by its names has to agree with serde's.
    let is_named = !is_whole && !matches!(options.declared, Some((WireType::Int, _)));
    let mut refusals = Vec::from_iter(refusal.or_else(|| wire_type(container)));
    if is_named && refusals.is_empty() {
        refusals.extend(codec::on_scalar(options));
    }

    let (mut accepted, mut sent) = (HashMap::new(), HashMap::new());
    let mut catch_all = None;
    for variant in variants {
        let mut refusal = variant.options.malformed.clone();
        refusal = refusal.or(second_catch_all(variant, &mut catch_all));
        if is_whole {
            refusal = refusal.or_else(|| unseen_option(container, &variant.options));
        }
        if is_named {
            refusal = refusal
                .or(codec::on_scalar(&variant.options))
                .or(duplicate(variant, Direction::Params, &mut accepted))
                .or(duplicate(variant, Direction::Result, &mut sent));
        }
        refusals.extend(refusal);
    }
    refusals
}

/// An enum that has numbers may be sent by them elsewhere, as serde_repr does, so it has to choose.
fn wire_type(container: &Container) -> Option<Refusal> {
    let options = &container.options;
    let subject = &options.subject;
    let whole = match options.conversion {
        Conversion::Serde(ty) => Some(("serde", ty)),
        Conversion::Display => Some(("display", WireType::String)),
        Conversion::None | Conversion::Via(_) => None,
    };
    match (options.declared, whole) {
        (None, Some(_)) => None,
        (None, None) => Some(Refusal::new(
            "ambiguous_enum",
            container.numbered_at?,
            format_args!("{subject} has numbers as well as names, and could travel as either"),
            "add `#[manifest(type = \"int\")]` to send its discriminants, or \
             `#[manifest(type = \"string\")]` to send its names; to travel through its serde \
             impls, write `serde` in place of `type`",
        )),
        (Some((declared, _)), Some((_, ty))) if declared == ty => None,
        (Some((_, place)), Some((route, _))) => Some(Refusal::new(
            "type_override_mismatch",
            place,
            format_args!("{subject} is `{route}`, which says what type it travels as"),
            "remove `type`",
        )),
        (Some((WireType::String, _)), None) => codec::conversion_on_enum(options, "string"),
        (Some((WireType::Int, _)), None) => codec::conversion_on_enum(options, "int"),
        (Some((_, place)), None) => Some(Refusal::new(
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
