//! Works out an expression's constant parts once, and finds one that can only fail.

use std::borrow::Cow;
use std::sync::Arc;

use super::budget::{Budget, Fault, TOO_MUCH_WORK};
use super::evaluate::evaluate;
use super::operators::DIVIDES_BY_ZERO;
use super::signatures::{Arithmetic, Function};
use super::time::Timestamp;
use super::tree::{Kind, Node};
use super::value::Value;

/// The most operations in an expression. A loop over a literal list counts once for each item.
const MAX_WEIGHT: usize = 20_000;

/// Replaces constant parts with their values. It fails if every record would make it fail.
pub(super) fn folded(root: &Node) -> Result<Node, Fault> {
    if weight(root) > MAX_WEIGHT {
        return Err(TOO_MUCH_WORK);
    }
    let mut root = root.clone();
    fold(&mut root, 0, &mut { Budget::SMALL })?;
    if is_closed(&root, 0) {
        evaluate(&root, &no_names, &mut { Budget::WHOLE })?;
    }
    Ok(root)
}

fn no_names<'a>(_: usize, _: &mut Budget) -> Result<Value<'a>, Fault> {
    unreachable!("only a part that reads no field is folded")
}

fn weight(node: &Node) -> usize {
    let sum = |nodes: &[Node]| nodes.iter().map(weight).fold(1, usize::saturating_add);
    match (&node.kind, &node.operands[..]) {
        (Kind::Loop(_), [range, body @ ..]) => {
            weight(range).saturating_add(sum(body).saturating_mul(rounds(range)))
        }
        (_, operands) => sum(operands),
    }
}

fn rounds(range: &Node) -> usize {
    match range.kind {
        Kind::List => range.operands.len(),
        Kind::Loop(_) => rounds(&range.operands[0]),
        _ => 1,
    }
}

/// Whether `node` reads no field, and no variable of the `loops` that are around it.
fn is_closed(node: &Node, loops: usize) -> bool {
    match node.kind {
        Kind::Name(_) => false,
        Kind::Local(level) => level >= loops,
        _ => node.operands.iter().all(|operand| is_closed(operand, loops)),
    }
}

/// A part that fails is left as it is, since what is around it may never need its value.
fn fold(node: &mut Node, loops: usize, budget: &mut Budget) -> Result<(), Fault> {
    let is_loop = matches!(node.kind, Kind::Loop(_));
    let mut outcomes = Vec::new();
    for (position, operand) in node.operands.iter_mut().enumerate() {
        outcomes.push(fold(operand, loops + usize::from(is_loop && position > 0), budget));
    }
    match (&node.kind, &outcomes[..]) {
        (Kind::And | Kind::Or, [left, right]) => left.or(*right)?,
        (Kind::Choice, [test, then, otherwise]) => test.and(then.or(*otherwise))?,
        (Kind::Loop(_), [range, ..]) => (*range)?,
        _ => outcomes.into_iter().collect::<Result<(), _>>()?,
    }
    match (node.function(), node.operands.get(1).and_then(Node::constant)) {
        (
            Some(Function::Arithmetic(Arithmetic::Divide | Arithmetic::Remainder)),
            Some(Value::Int(0) | Value::Uint(0)),
        ) => return Err(DIVIDES_BY_ZERO),
        (Some(Function::Get(_)), Some(Value::String(zone))) => {
            _ = Timestamp::EPOCH.offset_in(zone)?
        }
        _ => {}
    }

    // Loop variables are numbered from the outermost loop, so an inner loop cannot be evaluated
    // alone. Inside a loop, only operations on constants are folded.
    let has_constant_operands = node.operands.iter().all(|operand| operand.constant().is_some());
    if is_closed(node, loops) && (loops == 0 || has_constant_operands && !is_loop) {
        match evaluate(node, &no_names, budget).and_then(|value| owned(&value, budget)) {
            Ok(value) => *node = Node::leaf(Kind::Constant(value)),
            Err(TOO_MUCH_WORK) => {}
            Err(fault) => return Err(fault),
        }
    }
    Ok(())
}

fn owned(value: &Value<'_>, budget: &mut Budget) -> Result<Value<'static>, Fault> {
    budget.steps(1)?;
    Ok(match *value {
        Value::Null => Value::Null,
        Value::Bool(value) => Value::Bool(value),
        Value::Int(value) => Value::Int(value),
        Value::Uint(value) => Value::Uint(value),
        Value::Double(value) => Value::Double(value),
        Value::Timestamp(value) => Value::Timestamp(value),
        Value::Duration(value) => Value::Duration(value),
        Value::Type(name) => Value::Type(name),
        Value::UndeclaredNumber => Value::UndeclaredNumber,
        Value::Bytes(ref bytes) => Value::Bytes(Arc::clone(bytes)),
        Value::String(ref text) => {
            budget.bytes(text.len())?;
            Value::String(Cow::Owned(text.to_string()))
        }
        Value::List(ref items) => {
            Value::List(items.iter().map(|item| owned(item, budget)).collect::<Result<_, _>>()?)
        }
        Value::Map(ref entries) => {
            let entry = |(key, value): &_| Ok((owned(key, budget)?, owned(value, budget)?));
            Value::Map(entries.iter().map(entry).collect::<Result<_, Fault>>()?)
        }
    })
}
