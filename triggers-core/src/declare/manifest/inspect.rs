//! What only running a field's own code can show: its values, and whether serde agrees with its
//! declared type.

use std::collections::BTreeMap;

use super::{FieldDetails, Violation};
use crate::declare::field_type::FieldType;
use crate::declare::wire::form::{WantedKind, short_name};
use crate::declare::wire::{InputField, Values};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Param,
    ResultField,
}

/// The details of each field that has any. What is wrong with a field is added to `problems`.
pub(super) fn details(
    lookup: &str,
    role: Role,
    fields: &[InputField],
    problems: &mut Vec<Violation>,
) -> BTreeMap<String, FieldDetails> {
    let mut found = BTreeMap::new();
    for field in fields {
        let form = &field.shape.form;
        let values = form.values.and_then(|list| list()).unwrap_or_default();
        let wanted = form.wanted.map(|ask| ask());
        let used = match wanted.as_ref().map(|wanted| wanted.kind) {
            Some(WantedKind::Scalar(ty)) if ty != form.ty => Some(Some(ty)),
            Some(WantedKind::NotFlat) => Some(None),
            _ => values.sends_instead,
        };
        if let Some(used) = used {
            let ty = wanted.map(|wanted| format!("`{}`", short_name(wanted.rust_type)));
            problems.push(disagreement(lookup, role, field, ty.as_deref(), used));
        }

        let details =
            FieldDetails { format: form.format.map(str::to_owned), ..listed(values, role) };
        if details != FieldDetails::default() {
            found.insert(field.name.to_owned(), details);
        }
    }
    found
}

fn listed(found: Values, role: Role) -> FieldDetails {
    let (values, numbers) = match role {
        Role::Param => (found.accepted, found.accepted_numbers),
        Role::ResultField => (found.sent, found.sent_numbers),
    };
    if values.is_empty() {
        return FieldDetails::default();
    }
    FieldDetails {
        values,
        variants: numbers.into_iter().map(|(name, number)| (name.to_owned(), number)).collect(),
        // A variant with data reads values that no list can hold, as a catch-all does.
        catch_all: found.has_catch_all || (role == Role::Param && found.is_open),
        open: role == Role::ResultField && found.is_open,
        ..FieldDetails::default()
    }
}

/// `used` is the type that serde uses, if that is a flat scalar at all.
fn disagreement(
    lookup: &str,
    role: Role,
    field: &InputField,
    rust_type: Option<&str>,
    used: Option<FieldType>,
) -> Violation {
    let (list, role) = match role {
        Role::Param => ("params", "param"),
        Role::ResultField => ("result_fields", "result field"),
    };
    let (name, declared) = (field.name, field.shape.form.ty);
    let ty = rust_type.unwrap_or("its type");
    let problem = match used {
        Some(used) => {
            format!("{ty} is `{used}` to serde; give it `#[manifest(serde = \"{used}\")]`")
        }
        None => format!(
            "{ty} is not one flat scalar to serde; on a struct with one field, add \
             `#[serde(transparent)]`, and otherwise use `display` or an adapter"
        ),
    };
    let message =
        format!("lookup {lookup:?} declares the {role} {name:?} as `{declared}`, but {problem}");
    Violation::new("custom_codec", message).at(format!("{lookup}.{list}.{name}"))
}
