//! How a lookup node is built: from a flow, or from its parts.

use super::binding::Binding;
use super::node::{Node, Source, expression_fault};
use crate::binding::{bad_lookup_ref, merged_name, param_missing, param_undeclared};
use crate::cel::{Expression, Types};
use crate::client::Client;
use crate::client::target::Target;
use crate::field_type::FieldType;
use crate::flow::{Analysis, Bound};
use crate::manifest::{self, BuildError, Declaration, Field, Violation};
use crate::wire::dynamic::Slot;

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

    let mut params = Vec::new();
    for slot in slots(&declaration.params) {
        let name = &slot.name;
        let own: Vec<_> = bindings.iter().filter(|(bound, _)| bound == name).collect();
        match own[..] {
            [] => problems.push(param_missing(declaration, name)),
            [(_, binding)] => match source(binding, slot.ty) {
                Ok(source) => params.push((slot, source)),
                Err(fault) => problems.push(invalid_expression(name, &fault)),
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
    Ok(node(spec, params, client))
}

fn source(binding: &Binding, wanted: FieldType) -> Result<Source, String> {
    let (text, declared) = match binding {
        Binding::Field(name) => return Ok(Source::Field(name.clone())),
        Binding::Cel(text) => (text, &[][..]),
        Binding::TypedCel(text, declared) => (text, &declared[..]),
    };
    let expression = Expression::parse(text)?;
    let types = |name: &str| match declared.iter().find(|(field, _)| field == name) {
        Some((_, ty)) => Some(Types::of(*ty)),
        None if expression.compares_with_a_type(name) => None,
        None => Some(Types::UNKNOWN),
    };
    match expression.program(&types, wanted) {
        Ok(program) => Ok(Source::Expression(program)),
        Err(fault) if fault.ends_with("declared type") => {
            Err(fault + ", with `Binding::typed_cel`")
        }
        Err(fault) => Err(fault),
    }
}

pub(super) fn from_flow(
    flow: &Analysis<'_>,
    id: &str,
    client: &Client,
) -> Result<Node, BuildError> {
    let refusal = |problems| BuildError::new("node", id, problems);
    let lookup = flow.checked_lookup(id).map_err(refusal)?;
    let mut params = Vec::new();
    for slot in slots(&lookup.declaration.params) {
        let source = match lookup.binding(&slot.name) {
            Some(Bound::Field(field)) => Source::Field(field.text.clone()),
            Some(Bound::Cel(expression, _)) => {
                match expression.program(&|name| lookup.types_of(name), slot.ty) {
                    Ok(program) => Source::Expression(program),
                    Err(fault) => {
                        return Err(refusal(vec![invalid_expression(&slot.name, &fault)]));
                    }
                }
            }
            _ => return Err(refusal(vec![param_missing(lookup.declaration, &slot.name)])),
        };
        params.push((slot, source));
    }
    let (service, declaration, lookup_ref) =
        (lookup.service, lookup.declaration, lookup.lookup_ref);
    Ok(node(NodeSpec { id, service, declaration, lookup_ref, params: &[] }, params, client))
}

fn node(spec: NodeSpec<'_>, params: Vec<(Slot, Source)>, client: &Client) -> Node {
    let results: Vec<_> = slots(&spec.declaration.result_fields).collect();
    Node {
        id: spec.id.to_owned(),
        target: Target::new(spec.service, &spec.declaration.name, &client.transport, client.limits),
        params,
        merged_names: results.iter().map(|slot| merged_name(spec.lookup_ref, &slot.name)).collect(),
        results,
    }
}

/// A field of an unknown type is left out; it is among the declaration's violations.
fn slots(fields: &[Field]) -> impl Iterator<Item = Slot> {
    fields.iter().filter_map(|field| {
        Some(Slot { name: field.name.clone(), ty: field.ty.scalar()?, required: field.required })
    })
}

fn invalid_expression(param: &str, fault: &str) -> Violation {
    Violation::new("expression_invalid", expression_fault(param, fault))
}
