//! Finds an optional field that is used where nothing shows it to be present.

use crate::expression::Meaning;
use crate::signatures::Function;
use crate::tree::{Kind, Macro, Node};
use crate::types::Types;
use crate::value::Value;

/// Where in a value an absent field may be. The number is that field's index among the names.
#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
enum Absence {
    Nowhere,
    /// Among the items of a list or a map.
    Inside(usize),
    Itself(usize),
}

#[derive(Clone, Copy, PartialEq)]
enum Variable {
    Name(usize),
    Local(usize),
}

/// Whether the value of `root` may be an absent field. The error is a field that lacks a guard.
pub(crate) fn may_be_absent(root: &Node, meanings: &[Meaning]) -> Result<bool, usize> {
    let mut search = Search { meanings, locals: Vec::new(), present: Vec::new() };
    Ok(matches!(search.visit(root)?, Absence::Itself(_)))
}

struct Search<'a> {
    meanings: &'a [Meaning],
    locals: Vec<Absence>,
    /// What the guards around the current node show to be present.
    present: Vec<Variable>,
}

impl Search<'_> {
    fn is_optional(&self, name: usize) -> bool {
        self.meanings[name].field_types().intersects(Types::NULL)
    }

    fn visit(&mut self, node: &Node) -> Result<Absence, usize> {
        if variable(node).is_some_and(|variable| self.present.contains(&variable)) {
            return Ok(Absence::Nowhere);
        }
        match (&node.kind, &node.operands[..]) {
            (Kind::Name(index), _) if self.is_optional(*index) => Ok(Absence::Itself(*index)),
            (Kind::Local(level), _) => Ok(self.locals[*level]),
            (Kind::Choice, [test, then, otherwise]) => {
                required(self.visit(test)?)?;
                Ok(self.guarded(then, test, true)?.max(self.guarded(otherwise, test, false)?))
            }
            // Either side guards the other, since CEL passes over an error on the side that does
            // not decide.
            (Kind::And | Kind::Or, [left, right]) => {
                let undecided = matches!(node.kind, Kind::And);
                required(self.guarded(left, right, undecided)?)?;
                required(self.guarded(right, left, undecided)?)
            }
            (Kind::Loop(kind), [range, test, item @ ..]) => {
                let range = required(self.visit(range)?)?;
                self.locals.push(item_of(range));
                required(self.visit(test)?)?;
                let items = match kind {
                    Macro::Collect => self.guarded(&item[0], test, true)?,
                    _ => Absence::Nowhere,
                };
                self.locals.pop();
                Ok(holding(items))
            }
            _ => self.operation(node),
        }
    }

    fn operation(&mut self, node: &Node) -> Result<Absence, usize> {
        let mut found = Absence::Nowhere;
        for (position, operand) in node.operands.iter().enumerate() {
            let absence = self.visit(operand)?;
            let takes_null = match (&node.kind, node.function()) {
                (Kind::List, _) | (_, Some(Function::Type | Function::Dyn)) => true,
                (_, Some(Function::Equals | Function::NotEquals)) => true,
                (_, Some(Function::In)) => position == 0,
                (Kind::Map, _) => position % 2 == 1,
                _ => false,
            };
            found = found.max(if takes_null { absence } else { required(absence)? });
        }
        Ok(match (&node.kind, node.function()) {
            (Kind::List | Kind::Map, _) => holding(found),
            (Kind::Member(_), _) | (_, Some(Function::Index)) => item_of(found),
            (_, Some(Function::Dyn | Function::Arithmetic(_))) => found,
            _ => Absence::Nowhere,
        })
    }

    /// Visits `node`, which matters only when `test` gives `outcome`.
    fn guarded(&mut self, node: &Node, test: &Node, outcome: bool) -> Result<Absence, usize> {
        let outer = self.present.len();
        self.present.extend(present_when(test, outcome));
        let absence = self.visit(node);
        self.present.truncate(outer);
        absence
    }
}

fn required(absence: Absence) -> Result<Absence, usize> {
    if let Absence::Itself(field) = absence { Err(field) } else { Ok(absence) }
}

fn holding(item: Absence) -> Absence {
    if let Absence::Itself(field) = item { Absence::Inside(field) } else { item }
}

fn item_of(container: Absence) -> Absence {
    if let Absence::Inside(field) = container { Absence::Itself(field) } else { container }
}

fn variable(node: &Node) -> Option<Variable> {
    match node.kind {
        Kind::Name(index) => Some(Variable::Name(index)),
        Kind::Local(level) => Some(Variable::Local(level)),
        _ => None,
    }
}

/// The variables that must be present for `test` to give `outcome`.
fn present_when(test: &Node, outcome: bool) -> Vec<Variable> {
    let is_not_null = |node: &Node| node.constant().is_some_and(|it| !matches!(it, Value::Null));
    match (&test.kind, test.function(), &test.operands[..]) {
        (Kind::And | Kind::Or, _, [left, right]) => {
            let (mut left, right) = (present_when(left, outcome), present_when(right, outcome));
            let both_gave_it = outcome == matches!(test.kind, Kind::And);
            if both_gave_it {
                left.extend(right);
            } else {
                left.retain(|variable| right.contains(variable));
            }
            left
        }
        (_, Some(Function::Not), [inner]) => present_when(inner, !outcome),
        (_, Some(Function::In), [item, list]) if outcome && matches!(list.kind, Kind::List) => {
            variable(item).filter(|_| list.operands.iter().all(is_not_null)).into_iter().collect()
        }
        (_, Some(function @ (Function::Equals | Function::NotEquals)), [left, right]) => {
            let are_equal = outcome == (function == Function::Equals);
            let shown_by = |(subject, other): (&Node, &Node)| {
                // `type(x) == string` is a guard, as `x != null` is.
                let (subject, null) = match (subject.function(), &subject.operands[..]) {
                    (Some(Function::Type), [inner]) => (inner, Some("null_type")),
                    _ => (subject, None),
                };
                let other_is_null = match other.constant()? {
                    Value::Type(name) => null == Some(name),
                    other => matches!(other, Value::Null) && null.is_none(),
                };
                variable(subject).filter(|_| are_equal != other_is_null)
            };
            [(left, right), (right, left)].into_iter().filter_map(shown_by).collect()
        }
        _ => Vec::new(),
    }
}
