//! Works out an expression's constant parts once, and finds one that can only fail.

use crate::budget::Budget;
use crate::error::EvaluationError::{self, DivisionByZero, TooMuchWork};
use crate::error::{CompileError, CompileErrorKind};
use crate::evaluate::evaluate;
use crate::input::{Record, Source};
use crate::signatures::{Arithmetic, Function};
use crate::time::Timestamp;
use crate::tree::{Kind, Node};
use crate::value::Value;

/// The most operations in an expression. A loop over a literal list counts once for each item.
const MAX_WEIGHT: usize = 20_000;
/// The budget for an expression's constants, whose values are kept for as long as it is.
const CONSTANTS: usize = 256 << 10;

/// Replaces constant parts with their values. It fails if every record would make it fail.
pub(crate) fn folded(mut root: Node, budget: &mut Budget) -> Result<Node, CompileError> {
    let refused = |error: EvaluationError| match error {
        TooMuchWork => CompileError::new(CompileErrorKind::TooLarge, error.reason()),
        _ => CompileError::new(CompileErrorKind::AlwaysFails, error.reason()),
    };
    if weight(&root) > MAX_WEIGHT {
        return Err(refused(TooMuchWork));
    }
    budget.lend(CONSTANTS, |budget| fold(&mut root, 0, budget))?.map_err(refused)?;
    if is_closed(&root, 0) {
        budget.lend(Budget::EVALUATION, |budget| constant(&root, budget))?.map_err(refused)?;
    }
    Ok(root)
}

/// The value of a part that reads no field.
fn constant(node: &Node, budget: &mut Budget) -> Result<Value<'static>, EvaluationError> {
    let source = Source { inputs: &[], record: &Record::new(), typed: None };
    evaluate(node, &source, budget)?.detached(budget)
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
fn fold(node: &mut Node, loops: usize, budget: &mut Budget) -> Result<(), EvaluationError> {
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
        ) => return Err(DivisionByZero),
        (Some(Function::Get(_)), Some(Value::String(zone))) => {
            _ = Timestamp::EPOCH.offset_in(zone)?
        }
        _ => {}
    }

    // Loop variables are numbered from the outermost loop, so an inner loop cannot be evaluated
    // alone. Inside a loop, only operations on constants are folded.
    let has_constant_operands = node.operands.iter().all(|operand| operand.constant().is_some());
    if is_closed(node, loops) && (loops == 0 || has_constant_operands && !is_loop) {
        match constant(node, budget) {
            Ok(value) => *node = Node::leaf(Kind::Constant(value)),
            Err(TooMuchWork) => {}
            Err(fault) => return Err(fault),
        }
    }
    Ok(())
}
