//! Walks an expression's tree to its value.

use std::borrow::Cow;
use std::sync::Arc;

use crate::budget::Budget;
use crate::error::EvaluationError::{self, InvalidKey, WrongType};
use crate::signatures::Function;
use crate::tree::{Kind, Macro, Node};
use crate::value::{Value, find};
use crate::{functions, operators};

type Outcome<'a> = Result<Value<'a>, EvaluationError>;

/// Gives the value of the expression's name with this index.
pub(crate) type Names<'n, 'a> = &'n dyn Fn(usize, &mut Budget) -> Outcome<'a>;

pub(crate) fn evaluate<'a>(
    root: &'a Node,
    names: Names<'_, 'a>,
    budget: &mut Budget,
) -> Outcome<'a> {
    Evaluation { names, locals: Vec::new(), budget }.value(root)
}

struct Evaluation<'e, 'a> {
    names: Names<'e, 'a>,
    locals: Vec<Value<'a>>,
    budget: &'e mut Budget,
}

impl<'a> Evaluation<'_, 'a> {
    /// Most nodes are leaves, so those are read with no call.
    #[inline(always)]
    fn value(&mut self, node: &'a Node) -> Outcome<'a> {
        self.budget.steps(1)?;
        match &node.kind {
            Kind::Name(index) => (self.names)(*index, self.budget),
            Kind::Constant(Value::String(text)) => Ok(Value::String(Cow::Borrowed(text))),
            Kind::Call { function, .. } => self.call(*function, &node.operands),
            _ => self.other(node),
        }
    }

    fn call(&mut self, function: Function, operands: &'a [Node]) -> Outcome<'a> {
        let [first, rest @ ..] = operands else { return Err(WrongType) };
        let left = self.value(first)?;
        match rest {
            [] => functions::unary(function, left, self.budget),
            [Node { kind: Kind::Constant(right), .. }] => {
                functions::binary(function, left, right, self.budget)
            }
            [right, ..] => functions::binary(function, left, &self.value(right)?, self.budget),
        }
    }

    fn other(&mut self, node: &'a Node) -> Outcome<'a> {
        match (&node.kind, &node.operands[..]) {
            (Kind::Constant(value), _) => Ok(value.clone()),
            (Kind::Local(level), _) => self.locals[*level].copy(self.budget),
            (Kind::And, operands) => self.any_is(false, operands.iter(), Self::test),
            (Kind::Or, operands) => self.any_is(true, operands.iter(), Self::test),
            (Kind::Choice, [test, then, otherwise]) => {
                let chosen = if self.test(test)? { then } else { otherwise };
                self.value(chosen)
            }
            (Kind::Matches(pattern), [text]) => {
                Ok(Value::Bool(pattern.is_match(self.value(text)?.as_text()?, self.budget)?))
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

    fn test(&mut self, node: &'a Node) -> Result<bool, EvaluationError> {
        self.value(node)?.as_bool()
    }

    /// Returns `decisive` as soon as a test gives it, even after an error, as CEL's `&&` and `||`
    /// do. Otherwise it returns the first error, or `!decisive` if there was none.
    fn any_is<T>(
        &mut self,
        decisive: bool,
        subjects: impl Iterator<Item = T>,
        mut test: impl FnMut(&mut Self, T) -> Result<bool, EvaluationError>,
    ) -> Outcome<'a> {
        let mut outcome = Ok(Value::Bool(!decisive));
        for subject in subjects {
            match test(self, subject) {
                Ok(value) if value == decisive => return Ok(Value::Bool(decisive)),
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
            return self.any_is(kind == Macro::Exists, values.iter(), passes);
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
