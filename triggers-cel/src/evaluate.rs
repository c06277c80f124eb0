//! Walks an expression's tree to its value.

use std::borrow::Cow;
use std::sync::Arc;

use crate::budget::Budget;
use crate::error::EvaluationError::{self, InvalidKey, WrongType};
use crate::input::Source;
use crate::signatures::Function;
use crate::tree::{Kind, Macro, Node};
use crate::value::{Value, find};
use crate::{functions, operators};

type Outcome<'a> = Result<Value<'a>, EvaluationError>;

pub(crate) fn evaluate<'a>(
    root: &'a Node,
    source: &Source<'a>,
    budget: &mut Budget,
) -> Outcome<'a> {
    Evaluation { source, locals: Vec::new(), budget }.value(root)
}

/// As [`evaluate`], and quicker, for a root that [is a test](Node::is_a_test).
pub(crate) fn test<'a>(
    root: &'a Node,
    source: &Source<'a>,
    budget: &mut Budget,
) -> Result<bool, EvaluationError> {
    Evaluation { source, locals: Vec::new(), budget }.test(root)
}

struct Evaluation<'e, 'a> {
    source: &'e Source<'a>,
    locals: Vec<Value<'a>>,
    budget: &'e mut Budget,
}

impl<'a> Evaluation<'_, 'a> {
    /// Most nodes are leaves, so those are read with no call.
    #[inline(always)]
    fn value(&mut self, node: &'a Node) -> Outcome<'a> {
        self.budget.steps(1)?;
        match &node.kind {
            Kind::Name(index) => self.source.read(*index, self.budget),
            Kind::Constant(Value::String(text)) => Ok(Value::String(Cow::Borrowed(text))),
            _ if node.is_a_test() => self.test(node).map(Value::Bool),
            Kind::Call { function, .. } => self.call(*function, &node.operands),
            _ => self.other(node),
        }
    }

    /// Operands are lent where they were made. Moving a value just after it is written is slow.
    fn call(&mut self, function: Function, operands: &'a [Node]) -> Outcome<'a> {
        let [first, rest @ ..] = operands else { return Err(WrongType) };
        let mut first = self.value(first);
        let first = first.as_mut().map_err(|error| *error)?;
        match rest {
            [] => functions::unary(function, first, self.budget),
            [second, ..] => self.with_value(second, |second, budget| {
                functions::binary(function, first, second, budget)
            }),
        }
    }

    /// The value of a node that must be a bool. Most of a condition is such nodes, and a plain
    /// `bool` is passed in a register where a [`Value`] is not.
    fn test(&mut self, node: &'a Node) -> Result<bool, EvaluationError> {
        match (&node.kind, &node.operands[..]) {
            (Kind::Call { function, .. }, [left, right]) if function.is_a_test() => {
                self.budget.steps(1)?;
                let left = self.value(left);
                let left = left.as_ref().map_err(|error| *error)?;
                self.with_value(right, |right, budget| {
                    functions::test(*function, left, right, budget)
                })
            }
            (Kind::And, operands) => self.any_is(false, operands.iter(), Self::test),
            (Kind::Or, operands) => self.any_is(true, operands.iter(), Self::test),
            (Kind::Matches(pattern), [text]) => {
                Ok(pattern.is_match(self.value(text)?.as_text()?, self.budget)?)
            }
            _ => self.value(node)?.as_bool(),
        }
    }

    /// Lends a constant where it is, and does not copy it.
    #[inline(always)]
    fn with_value<T>(
        &mut self,
        node: &'a Node,
        then: impl FnOnce(&Value<'a>, &mut Budget) -> Result<T, EvaluationError>,
    ) -> Result<T, EvaluationError> {
        let computed;
        let value = match node.constant() {
            Some(constant) => constant,
            None => {
                computed = self.value(node);
                computed.as_ref().map_err(|error| *error)?
            }
        };
        then(value, self.budget)
    }

    fn other(&mut self, node: &'a Node) -> Outcome<'a> {
        match (&node.kind, &node.operands[..]) {
            (Kind::Constant(value), _) => Ok(value.clone()),
            (Kind::Local(level), _) => self.locals[*level].copy(self.budget),
            (Kind::Choice, [test, then, otherwise]) => {
                let chosen = if self.test(test)? { then } else { otherwise };
                self.value(chosen)
            }
            (Kind::List, items) => {
                items.iter().map(|item| self.value(item)).collect::<Result<_, _>>().map(Value::List)
            }
            (Kind::Map, operands) => self.map(operands),
            (Kind::Member(name), [owner]) => {
                operators::index(&self.value(owner)?, &Value::String(name.into()), self.budget)
            }
            (Kind::HasMember(name), [owner]) => Ok(Value::Bool(match self.value(owner)? {
                Value::Map(map) => find(&map, &Value::String(name.into()), self.budget)?.is_some(),
                Value::List(_) => return Err(WrongType),
                _ => false,
            })),
            (Kind::Loop(kind), [range, test, item @ ..]) => self.each(*kind, range, test, item),
            _ => Err(WrongType),
        }
    }

    /// Returns `decisive` as soon as a test gives it, even after an error, as CEL's `&&` and `||`
    /// do. Otherwise it returns the first error, or `!decisive` if there was none.
    fn any_is<T>(
        &mut self,
        decisive: bool,
        subjects: impl Iterator<Item = T>,
        mut test: impl FnMut(&mut Self, T) -> Result<bool, EvaluationError>,
    ) -> Result<bool, EvaluationError> {
        let mut outcome = Ok(!decisive);
        for subject in subjects {
            match test(self, subject) {
                Ok(value) if value == decisive => return Ok(decisive),
                Ok(_) => {}
                Err(fault) => {
                    self.budget.steps(1)?;
                    outcome = outcome.and(Err(fault));
                }
            }
        }
        outcome
    }

    // These two are large and seldom used. Inlined, they would slow every call of `other`.
    #[inline(never)]
    fn map(&mut self, operands: &'a [Node]) -> Outcome<'a> {
        let mut entries: Vec<(Value<'a>, Value<'a>)> = Vec::new();
        for pair in operands.chunks_exact(2) {
            let (key, value) = (self.value(&pair[0])?, self.value(&pair[1])?);
            if !matches!(key, Value::Bool(_) | Value::Int(_) | Value::Uint(_) | Value::String(_)) {
                return Err(InvalidKey);
            }
            // As in Go, a key that is given again replaces the first.
            for position in 0..entries.len() {
                let (other, _) = &entries[position];
                if key.type_name() == other.type_name() && key.equals(other, self.budget)? {
                    entries.remove(position);
                    break;
                }
            }
            entries.push((key, value));
        }
        Ok(Value::Map(entries.into()))
    }

    #[inline(never)]
    fn each(
        &mut self,
        kind: Macro,
        range: &'a Node,
        test: &'a Node,
        item: &'a [Node],
    ) -> Outcome<'a> {
        let values: Arc<[_]> = match self.value(range)? {
            Value::List(items) => items,
            Value::Map(entries) => {
                self.budget.steps(entries.len())?;
                entries.iter().map(|(key, _)| key.copy(self.budget)).collect::<Result<_, _>>()?
            }
            // cel-go takes an empty string, or empty bytes, as an empty range.
            Value::String(text) if text.is_empty() => Arc::default(),
            Value::Bytes(bytes) if bytes.is_empty() => Arc::default(),
            _ => return Err(WrongType),
        };
        let passes = |this: &mut Self, value| this.with_local(value, test)?.as_bool();
        if matches!(kind, Macro::All | Macro::Exists) {
            return self.any_is(kind == Macro::Exists, values.iter(), passes).map(Value::Bool);
        }
        let (mut passed, mut kept) = (0, Vec::new());
        for value in values.iter() {
            if passes(self, value)? {
                passed += 1;
                kept.extend(item.first().map(|item| self.with_local(value, item)).transpose()?);
            }
        }
        Ok(if kind == Macro::Collect { Value::List(kept.into()) } else { Value::Bool(passed == 1) })
    }

    fn with_local(&mut self, local: &Value<'a>, body: &'a Node) -> Outcome<'a> {
        self.locals.push(local.copy(self.budget)?);
        let outcome = self.value(body);
        self.locals.pop();
        outcome
    }
}
