//! The rules for a params or result struct.

use super::names::Names;
use super::{Findings, Question, Rule, codec, optional};
use crate::model::{Container, Direction, Field, WireType};
use crate::refusal::{Place, Refusal};

/// Checks the `fields` that are left after skips.
pub fn record(container: &Container, fields: &[&Field], direction: Direction) -> Findings {
    let mut refusals = Vec::from_iter(container.options.malformed.clone());
    // A caller writes the params and reads the result, so serde's options for that count too.
    let directions = match container.options.callable {
        true => &[Direction::Params, Direction::Result][..],
        false => &[direction],
    };
    refusals.extend(codec::on_record(&container.options, directions));
    let mut struct_default = None;
    match direction {
        Direction::Params => {
            refusals.extend(optional::params_default(container, fields));
            refusals.extend(deny_unknown_fields(container));
        }
        Direction::Result if fields.is_empty() => refusals.push(empty_result(container)),
        Direction::Result => struct_default = optional::result_default(container, fields),
    }

    let mut names = Names::new(container, direction);
    let mut rules = Vec::new();
    for field in fields {
        // With an option that cannot be honoured, the field's name and type say little.
        let refusal = (field.options.malformed.clone())
            .or_else(|| codec::on_field(&field.options, directions))
            .or_else(|| unsent_param(container, field))
            .or_else(|| flatten(field));
        if let Some(refusal) = refusal {
            refusals.push(refusal);
            rules.push(None);
            continue;
        }
        refusals.extend(names.check(field));
        let mut own = Vec::from_iter(type_override(field));
        match direction {
            Direction::Params => own.extend(optional::param(field)),
            Direction::Result => own.extend(optional::result(field)),
        }
        rules.push(Some(own));
    }
    refusals.extend(names.finish());
    Findings { refusals, rules, struct_default }
}

fn type_override(field: &Field) -> Option<Rule> {
    let (declared, place) = field.options.declared?;
    let name = match declared {
        WireType::Int | WireType::Double => "TravelsAsNumber",
        WireType::Bool => "TravelsAsBool",
        WireType::String => "TravelsAsString",
    };
    Some(Rule { name, broken_if: Question::CannotTravelAs(declared), place })
}

/// A result's field with this option has been left out, so only a param can get here.
fn unsent_param(container: &Container, field: &Field) -> Option<Refusal> {
    let options = &field.options;
    let is_sent = container.options.callable && options.required.is_none();
    Some(Refusal::new(
        "wrong_direction",
        options.place("skip_serializing").filter(|_| is_sent)?,
        format_args!(
            "{} is never written by serde, but a caller must send every param of a `callable` \
             struct",
            options.subject
        ),
        "to send it all the same, add `#[manifest(required)]`; to leave it out of the lookup, add \
         `#[manifest(skip)]`",
    ))
}

fn flatten(field: &Field) -> Option<Refusal> {
    Some(Refusal::new(
        "not_flat_scalar",
        field.options.place("flatten")?,
        format_args!(
            "{} is flattened, but a declaration has one level: each field is one flat scalar",
            field.options.subject
        ),
        "declare each of its values as a field of this struct",
    ))
}

fn deny_unknown_fields(container: &Container) -> Option<Refusal> {
    Some(Refusal::new(
        "deny_unknown_fields",
        container.options.place("deny_unknown_fields")?,
        format_args!(
            "{} denies unknown fields, but a lookup ignores them, so that a released flow keeps \
             running when a param is removed",
            container.options.subject
        ),
        "remove `deny_unknown_fields`, or use a separate struct for the lookup",
    ))
}

fn empty_result(container: &Container) -> Refusal {
    Refusal::new(
        "empty_result",
        Place::of(container.ident),
        format_args!(
            "{} declares no result field, and a lookup that returns nothing has no reason to be \
             called",
            container.options.subject
        ),
        "add a field that is not skipped, such as `exists: bool`",
    )
}
