//! The type check.

use std::slice;

use crate::budget::Budget;
use crate::error::{CompileError, CompileErrorKind};
use crate::expression::Meaning;
use crate::signatures::Function;
use crate::tree::{Kind, Macro, Node};
use crate::types::Types;
use crate::unify::{Type, Variables};
use crate::value::{DURATION, TIMESTAMP, Value};

const MAX_TYPE_PARTS: usize = 200;
/// Comparing or copying one part of a type.
const COST_OF_A_STEP: usize = 4;
const COST_OF_A_NODE: usize = 16;

/// The types that the value of `root` may have, given what each of its names stands for.
pub(crate) fn types_of(
    root: &Node,
    names: &[Meaning],
    budget: &mut Budget,
) -> Result<Types, CompileError> {
    let mut checker =
        Checker { names, locals: Vec::new(), variables: Variables::default(), budget };
    let mut types = Types::NONE;
    let checked = checker.result(root, &mut types);
    checker.budget.bytes(checker.variables.steps() * COST_OF_A_STEP)?;
    checked.map(|_| types)
}

fn mistyped(reason: String) -> CompileError {
    CompileError::new(CompileErrorKind::Type, reason)
}

struct Checker<'a> {
    names: &'a [Meaning],
    locals: Vec<Type>,
    variables: Variables,
    budget: &'a mut Budget,
}

impl Checker<'_> {
    /// Checks a node whose value is the whole expression's, and adds its type to `types`. Each
    /// branch of `?:` adds its own, since the one type that CEL gives both would hide a `null`.
    fn result(&mut self, node: &Node, types: &mut Types) -> Result<Type, CompileError> {
        if let (Kind::Choice, [test, then, otherwise]) = (&node.kind, &node.operands[..]) {
            let test = self.check(test)?;
            let operands = [test, self.result(then, types)?, self.result(otherwise, types)?];
            return self.choice(&operands).and_then(|ty| self.within_limits(ty));
        }
        let ty = self.check(node)?;
        *types = *types | as_types(&self.variables.resolve(&ty));
        Ok(ty)
    }

    fn check(&mut self, node: &Node) -> Result<Type, CompileError> {
        self.budget.bytes(COST_OF_A_NODE)?;
        let ty = match &node.kind {
            Kind::Loop(kind) => self.each(*kind, &node.operands)?,
            kind => {
                let operands = node.operands.iter().map(|operand| self.check(operand));
                let operands = operands.collect::<Result<Vec<_>, _>>()?;
                self.combine(kind, &operands)?
            }
        };
        self.within_limits(ty)
    }

    fn within_limits(&self, ty: Type) -> Result<Type, CompileError> {
        if !ty.is_within(&mut { MAX_TYPE_PARTS }) || self.variables.is_exhausted() {
            let reason = "builds too deep a nest of lists and maps; flatten it";
            return Err(CompileError::new(CompileErrorKind::TooLarge, reason));
        }
        Ok(ty)
    }

    fn combine(&mut self, kind: &Kind, operands: &[Type]) -> Result<Type, CompileError> {
        Ok(match kind {
            Kind::Constant(value) => type_of_literal(value),
            Kind::Name(index) => type_of_name(self.names[*index]),
            Kind::Local(level) => self.locals[*level].clone(),
            Kind::List => Type::list(self.common(operands.iter())),
            Kind::Map => {
                operands.iter().step_by(2).try_for_each(|key| self.expect_key(key))?;
                let key = self.common(operands.iter().step_by(2));
                Type::map(key, self.common(operands.iter().skip(1).step_by(2)))
            }
            Kind::Member(name) => self.member(&operands[0], name)?,
            Kind::HasMember(name) => self.member(&operands[0], name).map(|_| Type::Bool)?,
            Kind::And | Kind::Or => {
                operands.iter().try_for_each(|operand| self.expect_bool(operand))?;
                Type::Bool
            }
            Kind::Choice => self.choice(operands)?,
            Kind::Matches(_) => {
                self.call(Function::Matches, &[operands[0].clone(), Type::String])?
            }
            Kind::Call { function, is_method } if !function.is_called(*is_method) => {
                let name = function.name();
                let form = if *is_method { format!("{name}(x)") } else { format!("x.{name}(..)") };
                let reason = format!("calls `{name}` in a form that it lacks; write `{form}`");
                return Err(mistyped(reason));
            }
            Kind::Call { function, .. } => self.call(*function, operands)?,
            Kind::Loop(_) => unreachable!("a loop's operands need its variable in scope"),
        })
    }

    fn fits(&mut self, given: &Type, wanted: &Type) -> bool {
        self.variables.all_fit(slice::from_ref(given), slice::from_ref(wanted))
    }

    fn expect_bool(&mut self, ty: &Type) -> Result<(), CompileError> {
        if self.fits(ty, &Type::Bool) {
            return Ok(());
        }
        let ty = self.variables.resolve(ty);
        Err(mistyped(format!(
            "uses a value of type {ty} as a truth value; compare it with something"
        )))
    }

    fn expect_key(&self, ty: &Type) -> Result<(), CompileError> {
        match self.variables.resolve(ty).present() {
            Type::Bool | Type::Int | Type::Uint | Type::String => Ok(()),
            Type::Dyn | Type::Variable(_) => Ok(()),
            ty => {
                let fix = "a key is a string, an integer or a bool";
                Err(mistyped(format!("has a map key of type {ty}; {fix}")))
            }
        }
    }

    /// The type of a literal's items. It is `dyn` if they are mixed.
    fn common<'t>(&mut self, mut types: impl Iterator<Item = &'t Type>) -> Type {
        let Some(mut common) = types.next() else { return self.variables.fresh() };
        for ty in types {
            common = if self.fits(common, ty) { common.wider(ty) } else { &Type::Dyn };
        }
        common.clone()
    }

    /// For a value that must be a list or a map. If nothing is known of it, it becomes `dyn`.
    fn container(&mut self, ty: &Type) -> Type {
        match self.variables.resolve(ty) {
            unknown @ Type::Variable(_) => {
                self.fits(&Type::Dyn, &unknown);
                Type::Dyn
            }
            known => known,
        }
    }

    fn member(&mut self, owner: &Type, name: &str) -> Result<Type, CompileError> {
        match self.container(owner) {
            Type::Map(_, value) => Ok(Type::clone(&value)),
            Type::Dyn => Ok(Type::Dyn),
            ty => Err(mistyped(format!(
                "reads the member `{name}` of type {ty}, and only a map has members; for a \
                 length, write `size(x)`"
            ))),
        }
    }

    fn choice(&mut self, operands: &[Type]) -> Result<Type, CompileError> {
        self.expect_bool(&operands[0])?;
        let both = self.variables.fresh();
        if self.variables.all_fit(&operands[1..], &[both.clone(), both.clone()]) {
            return Ok(self.variables.resolve(&both));
        }
        let types = self.listed(&operands[1..]);
        Err(mistyped(format!("has the types {types} on the two sides of `?:`; give both one type")))
    }

    fn call(&mut self, function: Function, operands: &[Type]) -> Result<Type, CompileError> {
        let mut result: Option<Type> = None;
        for signature in function.signatures(|| self.variables.fresh()) {
            let (gives, takes) = signature.split_last().expect("a signature ends in its result");
            if self.variables.all_fit(operands, takes) {
                let gives = self.variables.resolve(gives);
                // With a `dyn` operand, several overloads may fit.
                result = match result {
                    Some(earlier) if earlier.is_same(&gives) => Some(earlier),
                    Some(_) => Some(Type::Dyn),
                    None => Some(gives),
                };
            }
        }
        result.ok_or_else(|| {
            let fix = if operands.contains(&Type::Null) {
                "only an optional field can be null"
            } else if operands.contains(&Type::Double) && operands.contains(&Type::Int) {
                "write a double as `100.0`, or convert one side with `double()` or `int()`"
            } else {
                "check its arguments, or convert one with `int()`, `double()`, `string()` or \
                 `timestamp()`"
            };
            let (name, types) = (function.name(), self.listed(operands));
            mistyped(format!("applies `{name}` to {types}, which it does not take; {fix}"))
        })
    }

    fn each(&mut self, kind: Macro, operands: &[Node]) -> Result<Type, CompileError> {
        let range = self.check(&operands[0])?;
        let item = match self.container(&range) {
            Type::List(item) | Type::Map(item, _) => Type::clone(&item),
            Type::Dyn => Type::Dyn,
            ty => return Err(mistyped(format!("loops over type {ty}; give it a list or a map"))),
        };
        self.locals.push(item);
        let test = self.check(&operands[1])?;
        self.expect_bool(&test)?;
        let ty = match kind {
            Macro::Collect => Type::list(self.check(&operands[2])?),
            _ => Type::Bool,
        };
        self.locals.pop();
        Ok(self.variables.resolve(&ty))
    }

    fn listed(&self, types: &[Type]) -> String {
        let names: Vec<_> = types.iter().map(|ty| self.variables.resolve(ty).to_string()).collect();
        if names.is_empty() { "nothing".to_owned() } else { names.join(" and ") }
    }
}

fn type_of_literal(value: &Value<'_>) -> Type {
    match value {
        Value::Null => Type::Null,
        Value::Bool(_) => Type::Bool,
        Value::Int(_) => Type::Int,
        Value::Uint(_) => Type::Uint,
        Value::Double(_) => Type::Double,
        Value::String(_) => Type::String,
        Value::Bytes(_) => Type::Bytes,
        Value::Type(name) => Type::of_a_type(type_named(name)),
        _ => Type::Dyn,
    }
}

fn type_of_name(meaning: Meaning) -> Type {
    let types = match meaning {
        Meaning::Field(types) => types,
        Meaning::Type(name) => return Type::of_a_type(type_named(name)),
    };
    let scalar = match types.only_scalar() {
        Some(Types::INT) => Type::Int,
        Some(Types::BOOL) => Type::Bool,
        Some(Types::STRING) => Type::String,
        Some(Types::DOUBLE) => Type::Double,
        _ => return Type::Dyn,
    };
    if types.intersects(Types::NULL) { Type::Nullable(scalar.into()) } else { scalar }
}

fn as_types(ty: &Type) -> Types {
    match ty.present() {
        Type::Int | Type::Uint => Types::INT,
        Type::Bool => Types::BOOL,
        Type::String => Types::STRING,
        Type::Double => Types::DOUBLE,
        Type::Null => Types::NULL,
        Type::Dyn | Type::Variable(_) => Types::DYN,
        _ => Types::COMPOUND,
    }
}

fn type_named(name: &str) -> Type {
    match name {
        "bool" => Type::Bool,
        "bytes" => Type::Bytes,
        "double" => Type::Double,
        "int" => Type::Int,
        "list" => Type::list(Type::Dyn),
        "map" => Type::map(Type::Dyn, Type::Dyn),
        "null_type" => Type::Null,
        "string" => Type::String,
        "uint" => Type::Uint,
        DURATION => Type::Duration,
        TIMESTAMP => Type::Timestamp,
        _ => Type::Type(None),
    }
}
