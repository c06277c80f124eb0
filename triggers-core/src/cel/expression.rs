//! An expression, and its check against the types of a record's fields.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use super::program::{Input, Numbers, Program};
use super::signatures::{Conversion, Function};
use super::tree::{Kind, Node};
use super::types::Types;
use super::unify::Type;
use super::value::Value;
use super::{absence, check, fold, syntax};
use crate::field_type::FieldType;

/// The types of the record's field with this name, if it has one.
pub(crate) type FieldTypes<'a> = &'a dyn Fn(&str) -> Option<Types>;

/// For each name that an expression reads, the types of the field with that name.
type NameTypes = Vec<Option<Types>>;

const TYPE_NAMES: [&str; 10] =
    ["bool", "bytes", "double", "int", "list", "map", "null_type", "string", "type", "uint"];

/// Each error of its methods completes "the expression ..".
#[derive(Debug)]
pub(crate) struct Expression {
    root: Node,
    /// Each name that it reads: a field's, or a type's where the record has no such field.
    names: Vec<String>,
    /// The result of the check for each combination of field types. A flow may have one expression
    /// in thousands of nodes.
    checks: Mutex<HashMap<NameTypes, Result<Checked, String>>>,
}

#[derive(Clone, Debug)]
struct Checked {
    gives: Types,
    folded: Arc<Node>,
}

impl Expression {
    pub(crate) fn parse(source: &str) -> Result<Self, String> {
        let (root, names) = syntax::parse(source)?;
        Ok(Self { root, names, checks: Mutex::default() })
    }

    /// The names that it reads as fields. A type's name, such as `int`, counts only if the record
    /// has a field with that name.
    pub(crate) fn fields<'e>(&'e self, types: FieldTypes<'e>) -> impl Iterator<Item = &'e str> {
        self.names.iter().map(String::as_str).filter(move |name| as_type(name, types).is_none())
    }

    /// Whether `name` is a type's, and is compared with a call of `type`. Where a record's fields
    /// are not declared, that is how a type is told from a field with the same name.
    #[cfg(feature = "engine")]
    pub(crate) fn compares_with_a_type(&self, name: &str) -> bool {
        fn within(node: &Node, is_name: &dyn Fn(&Node) -> bool) -> bool {
            let has_name = |side: &Node| match side.kind {
                Kind::List => side.operands.iter().any(is_name),
                _ => is_name(side),
            };
            let mut sides = node.operands.iter();
            sides.clone().any(|side| side.function() == Some(Function::Type))
                && sides.clone().any(has_name)
                || sides.any(|side| within(side, is_name))
        }
        let is_name = |node: &Node| matches!(node.kind, Kind::Name(at) if self.names[at] == name);
        TYPE_NAMES.contains(&name) && within(&self.root, &is_name)
    }

    /// The types that its value may have. It fails if cel-go would refuse it, if it uses an
    /// optional with no guard, or if it fails for every record.
    pub(crate) fn check(&self, types: FieldTypes<'_>) -> Result<Types, String> {
        self.checked(types).map(|checked| checked.gives)
    }

    fn checked(&self, types: FieldTypes<'_>) -> Result<Checked, String> {
        let key = self.names.iter().map(|name| types(name)).collect();
        let mut checks = self.checks.lock().unwrap_or_else(PoisonError::into_inner);
        checks.entry(key).or_insert_with(|| self.check_afresh(types)).clone()
    }

    fn check_afresh(&self, types: FieldTypes<'_>) -> Result<Checked, String> {
        let mut root = self.root.clone();
        self.resolve_types(&mut root, types);
        let fields: Vec<_> =
            self.names.iter().map(|name| types(name).unwrap_or(Types::UNKNOWN)).collect();
        let names: Vec<_> = fields.iter().copied().map(static_type).collect();
        let ty = check::type_of(&root, &names)?;

        let is_optional: Vec<_> = fields.iter().map(|types| types.has(Types::NULL)).collect();
        let may_be_absent = absence::may_be_absent(&root, &is_optional).map_err(|index| {
            let name = &self.names[index];
            format!(
                "uses `{name}` where it may be absent; guard it, as in \
                 `{name} == null ? DEFAULT : {name}` or `{name} != null && ..`"
            )
        })?;
        let folded = fold::folded(&root)?;
        let mut gives = match (&root.kind, folded.constant()) {
            (Kind::Name(index), _) => fields[*index],
            (_, Some(value)) => types_of(&check::type_named(value.type_name())),
            (Kind::Choice, _) => types_of_branches(&root, &names)?,
            _ => types_of(&ty),
        };
        if may_be_absent {
            gives = gives | Types::NULL;
        }
        Ok(Checked { gives, folded: folded.into() })
    }

    fn resolve_types(&self, node: &mut Node, types: FieldTypes<'_>) {
        if let Kind::Name(index) = node.kind
            && let Some(ty) = as_type(&self.names[index], types)
        {
            node.kind = Kind::Constant(Value::Type(ty));
        }
        node.operands.iter_mut().for_each(|operand| self.resolve_types(operand, types));
    }

    /// Prepares it to give a param of type `wanted`.
    pub(crate) fn program(
        &self,
        types: FieldTypes<'_>,
        wanted: FieldType,
    ) -> Result<Program, String> {
        let root = self.checked(types)?.folded;
        let mut inputs = Vec::new();
        for (index, name) in self.names.iter().enumerate() {
            let field = types(name).unwrap_or_default();
            if field.has(Types::COMPOUND) {
                return Err(format!(
                    "reads `{name}`, which is not flat; take what it needs from that field in a \
                     mapping node"
                ));
            }
            let numbers = match field.only() {
                Some(declared) => Numbers::Of(declared),
                None if !tells_numbers_apart(&self.root, index, false) => Numbers::AsWritten,
                None => self.number_type(name, field, types, wanted)?,
            };
            let (declared, is_optional) = (field.only(), field.has(Types::NULL));
            inputs.push(Input { name: name.clone(), declared, is_optional, numbers });
        }
        Ok(Program { root, inputs })
    }

    /// JSON does not say whether `5` is an int or a double, and the two divide differently. If the
    /// field's own types leave that open, the expression must fit only one of them.
    fn number_type(
        &self,
        name: &str,
        field: Types,
        types: FieldTypes<'_>,
        wanted: FieldType,
    ) -> Result<Numbers, String> {
        let numbers = [FieldType::Int, FieldType::Double];
        match numbers.map(|number| field.has(Types::of(number) | Types::UNKNOWN)) {
            [true, true] => {}
            [true, false] => return Ok(Numbers::Of(FieldType::Int)),
            [false, true] => return Ok(Numbers::Of(FieldType::Double)),
            [false, false] => return Ok(Numbers::Refused),
        }
        let fits = |number: &FieldType| {
            let supposed = Types::of(*number) | Types(field.0 & Types::NULL.0);
            let gives = |supposed| {
                let types = |other: &str| if other == name { Some(supposed) } else { types(other) };
                self.check_afresh(&types).map(|checked| checked.gives)
            };
            // A field that is not declared may be optional, and be compared with `null`.
            let gives = gives(supposed).or_else(|_| gives(supposed | Types::NULL));
            gives.is_ok_and(|gives| gives.without(Types::NULL).unfit_for(wanted).is_empty())
        };
        let mut fitting = numbers.into_iter().filter(fits);
        match (fitting.next(), fitting.next()) {
            (None, _) => Ok(Numbers::Refused),
            (Some(only), None) => Ok(Numbers::Of(only)),
            (Some(_), Some(_)) => Err(format!(
                "reads `{name}`, which could be an int or a double, and the two give different \
                 values; give that field one declared type"
            )),
        }
    }
}

/// Whether the value of `node` may depend on whether a field holds the int 5 or the double 5.
/// `is_told_apart` is true if the enclosing expression treats the two differently.
fn tells_numbers_apart(node: &Node, field: usize, is_told_apart: bool) -> bool {
    let passes_on = match (&node.kind, node.function()) {
        (Kind::Name(index), _) => return *index == field && is_told_apart,
        (Kind::Choice | Kind::List | Kind::Map | Kind::Member(_), _) => is_told_apart,
        (_, Some(Function::Dyn | Function::Index)) => is_told_apart,
        (_, Some(Function::Convert(to))) => {
            matches!(to, Conversion::String | Conversion::Timestamp)
        }
        (_, Some(Function::Arithmetic(_) | Function::Negate | Function::Type)) => true,
        _ => matches!(node.kind, Kind::Loop(_)),
    };
    node.operands.iter().any(|operand| tells_numbers_apart(operand, field, passes_on))
}

fn as_type(name: &str, types: FieldTypes<'_>) -> Option<&'static str> {
    TYPE_NAMES.into_iter().find(|ty| *ty == name && types(name).is_none())
}

fn static_type(types: Types) -> Type {
    let scalar = match types.only() {
        Some(FieldType::Int) => Type::Int,
        Some(FieldType::Bool) => Type::Bool,
        Some(FieldType::String) => Type::String,
        Some(FieldType::Double) => Type::Double,
        None => return Type::Dyn,
    };
    if types.has(Types::NULL) { Type::Nullable(scalar.into()) } else { scalar }
}

/// CEL gives `?:` the type of one branch, which would hide a `null` in the other.
fn types_of_branches(node: &Node, names: &[Type]) -> Result<Types, String> {
    match (&node.kind, &node.operands[..]) {
        (Kind::Choice, [_, then, otherwise]) => {
            Ok(types_of_branches(then, names)? | types_of_branches(otherwise, names)?)
        }
        _ => Ok(types_of(&check::type_of(node, names)?)),
    }
}

fn types_of(ty: &Type) -> Types {
    match ty.present() {
        Type::Int | Type::Uint => Types::of(FieldType::Int),
        Type::Bool => Types::of(FieldType::Bool),
        Type::String => Types::of(FieldType::String),
        Type::Double => Types::of(FieldType::Double),
        Type::Null => Types::NULL,
        Type::Dyn | Type::Variable(_) => Types::UNKNOWN,
        _ => Types::COMPOUND,
    }
}
