//! The rules for `LookupScalar`.

use std::collections::HashMap;

use super::{Verdict, codec, hints};
use crate::model::{Container, Direction, Field, Variant};
use crate::refusal::{Place, Refusal};

const BOTH_WAYS: &[Direction] = &[Direction::Params, Direction::Result];

pub fn newtype(container: &Container, field: &Field) -> Verdict {
    let refusal = (container.options.malformed.clone())
        .or_else(|| field.options.malformed.clone())
        .or_else(|| {
            let overruled = container.options.display;
            (!overruled).then(|| {
                codec::on_scalar(&container.options)
                    .or_else(|| codec::on_field(&field.options, BOTH_WAYS))
            })?
        });
    refusal.map_or_else(
        || Verdict::ByType { hint: hints::for_newtype(field.ty), rules: Vec::new() },
        Verdict::Refused,
    )
}

pub fn variants(container: &Container, variants: &[Variant]) -> Vec<Refusal> {
    let mut refusals = Vec::from_iter(container.options.malformed.clone());
    refusals.extend(codec::on_scalar(&container.options));
    let (mut accepted, mut sent) = (HashMap::new(), HashMap::new());
    let mut catch_all = None;
    for variant in variants {
        let clash = duplicate(variant, Direction::Params, &mut accepted).or(duplicate(
            variant,
            Direction::Result,
            &mut sent,
        ));
        let second_catch_all = variant.options.place("other").and_then(|place| {
            let problem = format!(
                "{} and {} both take unknown values",
                catch_all.replace(&variant.options.subject)?,
                variant.options.subject
            );
            Some(Refusal::new(
                "bad_attribute",
                place,
                problem,
                "keep `#[serde(other)]` on one variant",
            ))
        });
        refusals.extend(
            (variant.options.malformed.clone())
                .or(second_catch_all)
                .or_else(|| codec::on_scalar(&variant.options))
                .or(clash),
        );
    }
    refusals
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
                    "{subject} and {owner} are both {name:?} on the wire, so a reader could not tell them apart"
                ),
                r#"give one of them another name, with `#[manifest(rename = "..")]`"#,
            ));
        }
    }
    clash
}
