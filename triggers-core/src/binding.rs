//! What the node and the release check both know about bindings, so that they cannot disagree.

use crate::manifest::{Declaration, Violation};

/// A result field's name on the record.
pub(crate) fn merged_name(lookup_ref: &str, field: &str) -> String {
    format!("{lookup_ref}_{field}")
}

pub(crate) fn bad_lookup_ref(lookup_ref: &str) -> Option<Violation> {
    let is_valid = lookup_ref.starts_with(|first: char| first.is_ascii_alphabetic())
        && lookup_ref.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    (!is_valid).then(|| {
        Violation::new(
            "lookup_ref_invalid",
            format!(
                "lookup_ref {lookup_ref:?} cannot begin a field's name in CEL; use a letter, then \
             letters, digits and `_`"
            ),
        )
    })
}

pub(crate) fn param_undeclared(lookup: &Declaration, param: &str) -> Violation {
    let message = format!("lookup {:?} does not declare a param named {param:?}", lookup.name);
    Violation::new("lookup_param_undeclared", message)
}

pub(crate) fn param_missing(lookup: &Declaration, param: &str) -> Violation {
    let message = format!(
        "lookup {:?} declares a param named {param:?}, which has no binding; every param is \
         required",
        lookup.name
    );
    Violation::new("lookup_param_missing", message)
}
