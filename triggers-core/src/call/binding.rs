//! What the node and the release check both know about bindings, so that they cannot disagree.

use triggers_cel::{CompileError, Compiler, Expression, Fields, Program, Types};

use crate::declare::field_type::FieldType;
use crate::declare::manifest::{Declaration, Violation};

/// The lookup that a node calls, and the prefix of its results.
#[cfg(feature = "engine")]
#[derive(Clone, Copy)]
pub(crate) struct Callee<'a> {
    pub(crate) service: &'a str,
    pub(crate) declaration: &'a Declaration,
    pub(crate) lookup_ref: &'a str,
}

/// A value that a param cannot take.
pub(crate) struct Mismatch {
    pub(crate) violation: Violation,
    /// It has the param's type whenever it is present.
    pub(crate) is_only_absence: bool,
}

pub(crate) fn types_of(declared: FieldType) -> Types {
    match declared {
        FieldType::Int => Types::INT,
        FieldType::Bool => Types::BOOL,
        FieldType::String => Types::STRING,
        FieldType::Double => Types::DOUBLE,
    }
}

/// A lookup node reads its fields from a JSON record alone.
pub(crate) fn compile_param(
    compiler: &mut Compiler,
    expression: &Expression,
    fields: &Fields,
    declared: FieldType,
) -> Result<Program, CompileError> {
    compiler.compile_for_json(expression, fields, types_of(declared))
}

pub(crate) fn param_mismatch(param: &str, declared: FieldType, given: Types) -> Option<Mismatch> {
    if given.fits(types_of(declared)) {
        return None;
    }
    let is_only_absence = given.fits(types_of(declared) | Types::NULL);
    let problem = if is_only_absence {
        "may be absent, and every param is required".to_owned()
    } else {
        format!("is {given}")
    };
    let message =
        format!("param {param:?} is declared {declared}, but the value bound to it {problem}");
    let violation = Violation::new("lookup_param_type_mismatch", message);
    Some(Mismatch { violation, is_only_absence })
}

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
