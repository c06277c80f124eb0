//! Every param is required, and an optional result has one spelling: `Option<T>`.

use serde_derive_internals::attr::Default as SerdeDefault;
use syn::ExprPath;

use super::{Question, Rule, StructDefault};
use crate::model::{Container, Field};
use crate::refusal::Refusal;
use crate::spelling;

/// A param that is an `Option` has its error already, so these are asked only of the rest.
pub fn param(field: &Field) -> Option<Rule> {
    let (_, place) = field.options.find(&["default", "skip_serializing_if"])?;
    let rule = Rule { name: "AlwaysGiven", broken_if: Question::IsRequired, place };
    field.options.required.is_none().then_some(rule)
}

pub fn params_default(container: &Container, fields: &[&Field]) -> Option<Refusal> {
    let place = container.options.place("default")?;
    let field = fields.iter().find(|field| takes_container_default(field))?;
    Some(Refusal::new(
        "optional_param",
        place,
        format_args!(
            "`default` on {} makes {} optional, but every param is required",
            container.options.subject, field.options.subject
        ),
        "remove `default`, or add `#[manifest(required)]` to each field to keep it for serde alone",
    ))
}

/// At most one rule for a type that is an `Option`, and one for a type that is not.
pub fn result(field: &Field) -> impl Iterator<Item = Rule> {
    let options = &field.options;
    let (omitted, default) = (options.place("skip_serializing_if"), options.place("default"));
    let rule = |name, broken_if, place| Some(Rule { name, broken_if, place });

    let unless_option = match (omitted, default) {
        (Some(place), _) => rule("AlwaysSent", Question::IsRequired, place),
        (_, Some(place)) if options.required.is_none() => {
            rule("NoDefault", Question::IsRequired, place)
        }
        _ => None,
    };
    let if_option = match (omitted, default, options.required) {
        (Some(place), ..) if !field.serde.skip_serializing_if().is_some_and(is_option_is_none) => {
            rule("AbsentWhenNone", Question::IsOptional, place)
        }
        (_, Some(place), _) if matches!(field.serde.default(), SerdeDefault::Path(_)) => {
            rule("DefaultsToNone", Question::IsOptional, place)
        }
        (.., Some(place)) => rule("NeverNone", Question::IsOptional, place),
        _ => None,
    };
    unless_option.into_iter().chain(if_option)
}

pub fn result_default(container: &Container, fields: &[&Field]) -> Option<StructDefault> {
    let place = container.options.place("default")?;
    let fields: Vec<_> =
        (0..fields.len()).filter(|&index| takes_container_default(fields[index])).collect();
    (!fields.is_empty()).then_some(StructDefault { place, fields })
}

fn takes_container_default(field: &Field) -> bool {
    field.options.required.is_none() && field.options.place("default").is_none()
}

/// Takes `Option::is_none` under any prefix, with or without `<..>`.
fn is_option_is_none(predicate: &ExprPath) -> bool {
    let mut from_end = predicate.path.segments.iter().rev();
    let is_none = from_end.next().is_some_and(|last| last.ident == "is_none");
    let owner = match &predicate.qself {
        Some(qself) => spelling::last_name(&qself.ty),
        None => from_end.next().map(|owner| owner.ident.to_string()),
    };
    is_none && owner.as_deref() == Some("Option")
}
