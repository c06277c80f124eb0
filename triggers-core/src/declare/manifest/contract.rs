//! What the contract forbids in a manifest.

use std::collections::HashSet;

use super::{Declaration, DeclaredType, Field, Manifest, Violation};
use crate::declare::lookup::is_valid_name;

const NAME_RULE: &str =
    "a name is part of a NATS subject, so use 1 to 128 of `A-Z`, `a-z`, `0-9`, `_` and `-`";

impl Manifest {
    /// Everything in this manifest that the contract forbids.
    pub fn violations(&self) -> Vec<Violation> {
        let mut found = Vec::from_iter(bad_name("service", &self.service));
        let mut names = HashSet::new();
        for lookup @ Declaration { name, .. } in &self.runtime_lookups {
            if !names.insert(name) {
                let message = format!(
                    "lookup {name:?} is declared twice, and a name has one handler; rename or \
                     remove one"
                );
                found.push(Violation::new("duplicate_lookup", message).at(name));
            }
            found.extend(lookup.violations());
        }
        found
    }
}

impl Declaration {
    /// Everything in this lookup that the contract forbids.
    pub fn violations(&self) -> Vec<Violation> {
        let lookup = &self.name;
        let mut found = Vec::from_iter(bad_name("lookup", lookup));
        for (list, role, fields) in [
            ("params", "param", &self.params),
            ("result_fields", "result field", &self.result_fields),
        ] {
            let mut names = HashSet::new();
            for Field { name, ty, required, .. } in fields {
                let mut add = |code, problem: &str| {
                    let message =
                        format!("lookup {lookup:?} declares the {role} {name:?} {problem}");
                    found.push(Violation::new(code, message).at(format!("{lookup}.{list}.{name}")));
                };
                if !names.insert(name) {
                    add("duplicate_wire_name", "twice; rename or remove one");
                }
                if let DeclaredType::Unknown(ty) = ty {
                    let problem = format!("as {ty:?}; use `int`, `bool`, `string` or `double`");
                    add("not_flat_scalar", &problem);
                }
                if list == "params" && !required {
                    let problem =
                        r#"optional, but every param is required; give it `"required": true`"#;
                    add("optional_param", problem);
                }
            }
        }
        if self.result_fields.is_empty() {
            let message = format!(
                "lookup {lookup:?} declares no result field, so it has no reason to be called; \
                 add one under `result_fields`"
            );
            found.push(Violation::new("empty_result", message).at(lookup));
        }
        found
    }
}

pub(crate) fn bad_name(kind: &str, name: &str) -> Option<Violation> {
    let message = || format!("the {kind} name {name:?} is not allowed: {NAME_RULE}");
    (!is_valid_name(name)).then(|| Violation::new("bad_name", message()).at(name))
}
