//! The types that a value may have, as far as can be told before a flow runs.

use std::fmt;
use std::ops::BitOr;

use cel::IdedExpr;
use cel::common::ast::{Expr, LiteralValue, operators as op};

use super::Record;
use super::expression::{Expression, NOT_SCALAR};
use crate::field_type::FieldType;

/// A set of types. It takes seven bits, which leaves the flow analysis one of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Types(pub(crate) u8);

impl Types {
    pub(crate) const NULL: Self = Self(1 << 4);
    /// A list, a map, a time or bytes.
    pub(crate) const COMPOUND: Self = Self(1 << 5);
    /// Not known until the flow runs, so it is given the benefit of the doubt.
    pub(crate) const UNKNOWN: Self = Self(1 << 6);
    pub(crate) const ALL: Self = Self(0x7f);

    pub(crate) const fn of(ty: FieldType) -> Self {
        Self(1 << ty as u8)
    }

    pub(crate) fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub(crate) fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Those of these types that a `declared` value cannot take. An int widens to a double.
    pub(crate) fn unfit_for(self, declared: FieldType) -> Self {
        let widened =
            if declared == FieldType::Double { Self::of(FieldType::Int) } else { Self::default() };
        self.without(Self::of(declared) | widened | Self::UNKNOWN)
    }
}

impl BitOr for Types {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl fmt::Display for Types {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scalars = FieldType::ALL.into_iter().map(|ty| (Self::of(ty), ty.name()));
        let all = scalars.chain([
            (Self::COMPOUND, "a compound value"),
            (Self::UNKNOWN, "dyn"),
            (Self::NULL, "null"),
        ]);
        f.write_str(
            &all.filter(|(ty, _)| self.has(*ty))
                .map(|(_, name)| name)
                .collect::<Vec<_>>()
                .join(" or "),
        )
    }
}

const INT: Types = Types::of(FieldType::Int);
const BOOL: Types = Types::of(FieldType::Bool);
const STRING: Types = Types::of(FieldType::String);
const DOUBLE: Types = Types::of(FieldType::Double);

impl Expression {
    /// The types of its value, given those of the record's fields. The error completes "the
    /// expression ..", for one that must fail whatever the record holds.
    pub(crate) fn infer(&self, field: &dyn Fn(&str) -> Types) -> Result<Types, String> {
        if let Some(Err(fault)) = self.fields.is_empty().then(|| self.evaluate(&Record::new()))
            && fault != NOT_SCALAR
        {
            return Err(fault.to_owned());
        }
        // One that tests a field for null is trusted to do so in the right place.
        infer(&self.root, &|name| {
            if self.tested_for_null.iter().any(|tested| tested == name) {
                present(field(name))
            } else {
                field(name)
            }
        })
    }
}

fn present(types: Types) -> Types {
    Some(types.without(Types::NULL)).filter(|types| !types.is_empty()).unwrap_or(Types::UNKNOWN)
}

fn infer(node: &IdedExpr, field: &dyn Fn(&str) -> Types) -> Result<Types, String> {
    Ok(match &node.expr {
        Expr::Ident(name) => field(name),
        Expr::Literal(LiteralValue::Boolean(_)) => BOOL,
        Expr::Literal(LiteralValue::Int(_) | LiteralValue::UInt(_)) => INT,
        Expr::Literal(LiteralValue::Double(_)) => DOUBLE,
        Expr::Literal(LiteralValue::String(_)) => STRING,
        Expr::Literal(LiteralValue::Null) => Types::NULL,
        Expr::Literal(LiteralValue::Bytes(_)) | Expr::List(_) | Expr::Map(_) | Expr::Struct(_) => {
            Types::COMPOUND
        }
        Expr::Select(select) if select.test => BOOL,
        // `map` and `filter` start from a list; the other macros test something.
        Expr::Comprehension(each) if matches!(each.accu_init.expr, Expr::List(_)) => {
            Types::COMPOUND
        }
        Expr::Comprehension(_) => BOOL,
        Expr::Call(call) => {
            let operands = call.target.as_deref().into_iter().chain(&call.args);
            let mut operands =
                operands.map(|operand| infer(operand, field)).collect::<Result<Vec<_>, _>>()?;
            // A branch of `?:` passes a null on, and anything else is judged by its other types.
            let judged = if call.func_name == op::CONDITIONAL { 1 } else { operands.len() };
            operands.iter_mut().take(judged).for_each(|types| *types = present(*types));
            infer_call(&call.func_name, &operands)?
        }
        Expr::Select(select) => infer_call(op::INDEX, &[present(infer(&select.operand, field)?)])?,
        Expr::Unspecified => Types::UNKNOWN,
    })
}

fn infer_call(function: &str, arguments: &[Types]) -> Result<Types, String> {
    let is_open = |types: Types| types.has(Types::UNKNOWN | Types::COMPOUND);
    let symbol = function.trim_matches('_');
    let clash = |a: Types, b: Types| {
        Err(format!(
            "applies `{symbol}` to {a} and {b}; convert one with `int()`, `double()` or `string()`"
        ))
    };
    let takes = match function {
        op::ADD => INT | DOUBLE | STRING,
        op::SUBSTRACT | op::MULTIPLY | op::DIVIDE | op::NEGATE => INT | DOUBLE,
        op::MODULO => INT,
        op::INDEX => Types::COMPOUND,
        "size" | "contains" | "startsWith" | "endsWith" | "matches" => STRING,
        _ => Types::ALL,
    };
    if let Some(&first) = arguments.first().filter(|&&first| !is_open(first) && !first.has(takes)) {
        let operation = if function == op::INDEX {
            "a member or an index".to_owned()
        } else {
            format!("`{symbol}`")
        };
        return Err(format!(
            "applies {operation} to {first}, which has none; use a value of another type"
        ));
    }
    Ok(match (function, arguments) {
        (op::ADD | op::SUBSTRACT | op::MULTIPLY | op::DIVIDE | op::MODULO, &[a, b]) => {
            match Types(a.0 & b.0) {
                _ if is_open(a) || is_open(b) => Types::UNKNOWN,
                shared if shared.is_empty() => return clash(a, b),
                shared => shared,
            }
        }
        (
            op::EQUALS
            | op::NOT_EQUALS
            | op::LESS
            | op::LESS_EQUALS
            | op::GREATER
            | op::GREATER_EQUALS,
            &[a, b],
        ) => {
            let comparable =
                a.has(b) || is_open(a | b) || (a.has(INT | DOUBLE) && b.has(INT | DOUBLE));
            if comparable { BOOL } else { return clash(a, b) }
        }
        (op::LOGICAL_AND | op::LOGICAL_OR | op::LOGICAL_NOT, operands)
        | (op::CONDITIONAL, [operands @ .., _, _])
            if !operands.iter().all(|types| types.has(BOOL | Types::UNKNOWN)) =>
        {
            return Err(
                "uses a value that is not a bool as a truth value; compare it with something"
                    .to_owned(),
            );
        }
        (op::CONDITIONAL, &[_, then, otherwise]) => then | otherwise,
        (op::NEGATE, &[operand]) => operand,
        (op::LOGICAL_AND | op::LOGICAL_OR | op::LOGICAL_NOT | op::IN, _) => BOOL,
        ("bool" | "contains" | "startsWith" | "endsWith" | "matches", _) => BOOL,
        ("int" | "uint" | "size", _) => INT,
        ("double", _) => DOUBLE,
        ("string", _) => STRING,
        ("bytes" | "duration" | "timestamp" | "type", _) => Types::COMPOUND,
        _ => Types::UNKNOWN,
    })
}
