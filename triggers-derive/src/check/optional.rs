//! Every param is required, and an optional result has one spelling: `Option<T>`.

use serde_derive_internals::attr::Default as SerdeDefault;
use syn::ExprPath;

use super::{Rule, When, hints};
use crate::model::{Container, Field};
use crate::refusal::Refusal;

const WHY_REQUIRED: &str = "every param is required: a lookup answered from a missing value is a wrong answer that looks right";
const WHY_NO_DEFAULT: &str = "a caller never sees a default: a result is either always sent, or an `Option` that is absent when `None`";

pub fn param(field: &Field) -> Vec<Rule> {
    let found = field
        .options
        .find(&["default", "skip_serializing_if"])
        .filter(|_| field.options.required.is_none());
    Vec::from_iter(found.map(|(option, place)| {
        let problem = format!(
            "{} has `{option}`, which makes it optional, but {WHY_REQUIRED}",
            field.options.subject
        );
        let fix =
            format!("remove `{option}`, or add `#[manifest(required)]` to keep it for serde alone");
        Rule::Refuse(When::Always, Refusal::new("optional_param", place, problem, fix))
    }))
}

pub fn params_default(container: &Container, fields: &[&Field]) -> Option<Refusal> {
    let place = container.options.place("default")?;
    let field = fields.iter().find(|field| takes_container_default(field))?;
    Some(Refusal::new(
        "optional_param",
        place,
        format_args!(
            "`default` on {} makes {} optional, but {WHY_REQUIRED}",
            container.options.subject, field.options.subject
        ),
        "remove `default`, or add `#[manifest(required)]` to each field to keep it for serde alone",
    ))
}

pub fn result(field: &Field) -> Vec<Rule> {
    let (options, subject) = (&field.options, &field.options.subject);
    let mut rules = Vec::new();
    let mut refuse = |when, code, place, problem: String, fix: &str| {
        rules.push(Rule::Refuse(when, Refusal::new(code, place, problem, fix)))
    };

    if let Some(place) = options.place("skip_serializing_if") {
        refuse(
            When::NotOption,
            "omit_without_option",
            place,
            format!(
                r#"{subject} can be left out but is not an `Option`, so a real `0`, `""` or `false` would be lost"#
            ),
            "remove `skip_serializing_if`, or make the field an `Option`",
        );
        if !field.serde.skip_serializing_if().is_some_and(is_option_is_none) {
            refuse(
                When::Option,
                "optional_spelling",
                place,
                format!(
                    "{subject} is left out by a predicate of its own, but an optional result is absent exactly when it is `None`"
                ),
                r#"remove the predicate, or write `skip_serializing_if = "Option::is_none"`"#,
            );
        }
    }
    if let Some(place) = options.place("default") {
        let problem = format!("{subject} has a default, but {WHY_NO_DEFAULT}");
        if options.required.is_none() {
            let fix = "remove `default`, or add `#[manifest(required)]` to keep it for serde alone";
            refuse(When::NotOption, "optional_spelling", place, problem.clone(), fix);
        }
        if matches!(field.serde.default(), SerdeDefault::Path(_)) {
            refuse(
                When::Option,
                "optional_spelling",
                place,
                problem,
                "write a bare `default`, which is `None`, or remove it",
            );
        }
    }
    if let Some(place) = options.required {
        refuse(
            When::Option,
            "optional_spelling",
            place,
            format!(
                "{subject} is `required` but is an `Option`, so `None` would leave out a field that the manifest promises"
            ),
            "remove `required`, or use the type inside the `Option`",
        );
    }
    rules
}

/// A container's `default` on a result, and the fields that must be `Option`s for it to pass.
pub fn result_default(container: &Container, fields: &[&Field]) -> Option<(Vec<usize>, Refusal)> {
    let place = container.options.place("default")?;
    let touched: Vec<_> =
        (0..fields.len()).filter(|&index| takes_container_default(fields[index])).collect();
    let refusal = Refusal::new(
        "optional_spelling",
        place,
        format_args!(
            "{} gives its fields defaults, but {WHY_NO_DEFAULT}",
            container.options.subject
        ),
        "remove `default`, or add `#[manifest(required)]` to each field that is not an `Option`",
    );
    (!touched.is_empty()).then_some((touched, refusal))
}

fn takes_container_default(field: &Field) -> bool {
    field.options.required.is_none() && field.options.place("default").is_none()
}

/// Takes `Option::is_none` under any prefix, with or without `<..>`.
fn is_option_is_none(predicate: &ExprPath) -> bool {
    let mut from_end = predicate.path.segments.iter().rev();
    let is_none = from_end.next().is_some_and(|last| last.ident == "is_none");
    let owner = match &predicate.qself {
        Some(qself) => hints::last_name(&qself.ty),
        None => from_end.next().map(|owner| owner.ident.to_string()),
    };
    is_none && owner.as_deref() == Some("Option")
}
