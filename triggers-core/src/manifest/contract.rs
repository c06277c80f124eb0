//! What the contract forbids in a manifest.

use std::collections::HashSet;

use super::{Declaration, DeclaredType, Field, Manifest, Violation};
use crate::lookup::is_valid_name;

const NAME_RULE: &str =
    "a name is part of a NATS subject, so use 1 to 128 of `A-Z`, `a-z`, `0-9`, `_` and `-`";

impl Manifest {
    /// Everything in this manifest that the contract forbids.
    pub fn violations(&self) -> Vec<Violation> {
        let mut found = Vec::from_iter(bad_name("service", &self.service));
        let mut names = HashSet::new();
        for lookup in &self.runtime_lookups {
            if !names.insert(&lookup.name) {
                let message = format!(
                    "lookup {:?} is declared twice, and a name has one handler; rename or remove one",
                    lookup.name
                );
                found.push(Violation { code: "duplicate_lookup", message });
            }
            found.extend(lookup.violations());
        }
        found
    }
}

impl Declaration {
    /// Everything in this lookup that the contract forbids.
    pub fn violations(&self) -> Vec<Violation> {
        let mut found = Vec::from_iter(bad_name("lookup", &self.name));
        let mut add = |code, problem: String| {
            found.push(Violation { code, message: format!("lookup {:?} {problem}", self.name) })
        };
        for (role, fields) in [("param", &self.params), ("result field", &self.result_fields)] {
            let mut names = HashSet::new();
            for Field { name, ty, .. } in fields {
                if !names.insert(name) {
                    add(
                        "duplicate_wire_name",
                        format!("declares the {role} {name:?} twice; rename or remove one"),
                    );
                }
                if let DeclaredType::Unknown(ty) = ty {
                    add(
                        "not_flat_scalar",
                        format!(
                            "declares the {role} {name:?} as {ty:?}; use `int`, `bool`, `string` or `double`"
                        ),
                    );
                }
            }
        }
        for Field { name, .. } in self.params.iter().filter(|param| !param.required) {
            add(
                "optional_param",
                format!(
                    "has the optional param {name:?}, but every param is required; give it `\"required\": true`"
                ),
            );
        }
        if self.result_fields.is_empty() {
            add(
                "empty_result",
                "declares no result field, so it has no reason to be called; add one".to_owned(),
            );
        }
        found
    }
}

pub(crate) fn bad_name(kind: &str, name: &str) -> Option<Violation> {
    let message = || format!("the {kind} name {name:?} is not allowed: {NAME_RULE}");
    (!is_valid_name(name)).then(|| Violation { code: "bad_name", message: message() })
}
