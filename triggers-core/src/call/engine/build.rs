//! How a lookup node is built: from a flow, or from its parts.

use triggers_cel::{CompileErrorKind, Compiler, Fields};

use super::binding::Binding;
use super::node::{Node, expression_fault};
use crate::call::binding::{
    Callee, bad_lookup_ref, compile_param, merged_name, param_mismatch, param_missing,
    param_undeclared, types_of,
};
use crate::call::client::Client;
use crate::call::flow::{Analysis, Source};
use crate::declare::manifest::{self, BuildError, Declaration, Field, Violation};
use crate::declare::wire::dynamic::Slot;

/// What a flow says about one lookup node.
#[derive(Clone, Copy, Debug)]
pub struct NodeSpec<'a> {
    /// The node's id in its flow. Pins are kept under it.
    pub id: &'a str,
    /// The service that answers.
    pub service: &'a str,
    /// The declaration that the flow was released against.
    pub declaration: &'a Declaration,
    /// Results are merged as `<lookup_ref>_<field>`.
    pub lookup_ref: &'a str,
    /// One binding for each declared param.
    pub params: &'a [(&'a str, Binding)],
}

pub(super) fn from_spec(spec: NodeSpec<'_>, client: &Client) -> Result<Node, BuildError> {
    let NodeSpec { id, service, declaration, lookup_ref, params: bindings } = spec;
    let mut problems = declaration.violations();
    problems.extend(manifest::bad_name("service", service));
    problems.extend(bad_lookup_ref(lookup_ref));
    for (name, _) in bindings {
        if !declaration.params.iter().any(|param| param.name == *name) {
            problems.push(param_undeclared(declaration, name));
        }
    }

    let (mut params, mut compiler) = (Vec::new(), Compiler::new());
    for slot in slots(&declaration.params) {
        let name = &slot.name;
        let own: Vec<_> = bindings.iter().filter(|(bound, _)| bound == name).collect();
        match own[..] {
            [] => problems.push(param_missing(declaration, name)),
            [(_, binding)] => match source(binding, &slot, &mut compiler) {
                Ok(source) => params.push((slot, source)),
                Err(problem) => problems.push(problem),
            },
            _ => problems.push(Violation::new(
                "lookup_param_repeated",
                format!("param {name:?} is bound twice; keep one binding"),
            )),
        }
    }
    if !problems.is_empty() {
        return Err(BuildError::new("node", id, problems));
    }
    Ok(node(id, Callee { service, declaration, lookup_ref }, params, client))
}

fn source(binding: &Binding, param: &Slot, compiler: &mut Compiler) -> Result<Source, Violation> {
    let (text, declared) = match binding {
        Binding::Field(name) => return Ok(Source::Field(name.clone())),
        Binding::Cel(text) => (text, &[][..]),
        Binding::TypedCel(text, declared) => (text, &declared[..]),
    };
    let fields = Fields::from_iter(declared.iter().map(|(name, ty)| (name, types_of(*ty)))).open();
    let parsed = compiler.parse(text);
    let compiled = parsed.and_then(|parsed| compile_param(compiler, &parsed, &fields, param.ty));
    let program = compiled.map_err(|error| {
        let mut message = expression_fault(&param.name, error.reason());
        if error.kind() == CompileErrorKind::AmbiguousNumber {
            message += ", with `Binding::typed_cel`";
        }
        Violation::new("expression_invalid", message)
    })?;
    let Some(mismatch) = param_mismatch(&param.name, param.ty, program.types()) else {
        return Ok(Source::Expression(program));
    };
    let mut violation = mismatch.violation;
    if mismatch.is_only_absence {
        violation.message += "; supply a default in place of `null`";
    } else {
        violation.message += &format!("; convert it, as in `{}(..)`", param.ty);
    }
    Err(violation)
}

pub(super) fn from_flow(
    flow: &Analysis<'_>,
    id: &str,
    client: &Client,
) -> Result<Node, BuildError> {
    let bindings = flow.bindings(id)?;
    let callee = flow.callee(id)?;
    let with_source = |slot: Slot| {
        let binding = bindings.iter().find(|binding| binding.name == slot.name);
        (slot, binding.expect("a flow that passes binds every param").source.clone())
    };
    Ok(node(id, callee, slots(&callee.declaration.params).map(with_source).collect(), client))
}

fn node(id: &str, callee: Callee<'_>, params: Vec<(Slot, Source)>, client: &Client) -> Node {
    let results: Vec<_> = slots(&callee.declaration.result_fields).collect();
    Node {
        id: id.to_owned(),
        target: client.targets.with_own_labels(callee.service, &callee.declaration.name),
        hooks: client.hooks.clone(),
        params,
        merged_names: results
            .iter()
            .map(|slot| merged_name(callee.lookup_ref, &slot.name))
            .collect(),
        results,
    }
}

/// A field of an unknown type is left out; it is among the declaration's violations.
fn slots(fields: &[Field]) -> impl Iterator<Item = Slot> {
    fields.iter().filter_map(|field| {
        Some(Slot { name: field.name.clone(), ty: field.ty.scalar()?, required: field.required })
    })
}
