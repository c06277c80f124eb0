//! Which fields and constants an expression gives, and which it compares.

use crate::input::Input;
use crate::signatures::Function;
use crate::tree::{Kind, Node};
use crate::value::Value;

/// A loop's variable is followed through at most this many items, since each use repeats them.
const MOST_ITEMS: usize = 256;

/// Where a value comes from, as far as that is known without a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Origin<'a> {
    /// The field with this name, unchanged.
    Field(&'a str),
    /// An item of the list, or a key of the map, that the field with this name holds.
    ItemOf(&'a str),
    /// This constant.
    String(&'a str),
    /// A constant that equals this int.
    Int(i64),
    /// The constant `null`.
    Null,
    /// Any other constant, or a value that is computed.
    Other,
}

/// One `==`, `!=` or `in`. Looking up a key in a map that is written out counts as `in`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Comparison<'a> {
    /// What its left side may be.
    pub left: Vec<Origin<'a>>,
    /// What its right side may be; for `in`, the items of the list or the keys of the map.
    pub right: Vec<Origin<'a>>,
    /// Whether it is `in`, which compares the left side with all of the right, and not with one.
    pub is_in: bool,
}

pub(crate) fn of_value<'a>(root: &'a Node, inputs: &'a [Input]) -> Vec<Origin<'a>> {
    Scope { inputs, locals: Vec::new() }.value(root)
}

pub(crate) fn of_items<'a>(root: &'a Node, inputs: &'a [Input]) -> Vec<Origin<'a>> {
    Scope { inputs, locals: Vec::new() }.items(root)
}

pub(crate) fn of_comparisons<'a>(root: &'a Node, inputs: &'a [Input]) -> Vec<Comparison<'a>> {
    let mut found = Vec::new();
    Scope { inputs, locals: Vec::new() }.find_comparisons(root, &mut found);
    found
}

struct Scope<'a> {
    inputs: &'a [Input],
    /// What each loop's variable may be, outermost first.
    locals: Vec<Vec<Origin<'a>>>,
}

impl<'a> Scope<'a> {
    fn find_comparisons(&mut self, node: &'a Node, found: &mut Vec<Comparison<'a>>) {
        match (&node.kind, node.function(), &node.operands[..]) {
            (Kind::Loop(_), _, [range, body @ ..]) => {
                self.find_comparisons(range, found);
                let items = self.items(range);
                let is_followed = items.len() <= MOST_ITEMS;
                self.locals.push(if is_followed { items } else { vec![Origin::Other] });
                body.iter().for_each(|part| self.find_comparisons(part, found));
                self.locals.pop();
                return;
            }
            (_, Some(Function::Equals | Function::NotEquals), [left, right]) => {
                found.push(Comparison {
                    left: self.value(left),
                    right: self.value(right),
                    is_in: false,
                });
            }
            (_, Some(Function::In), [item, container]) => found.push(self.search(item, container)),
            (_, Some(Function::Index), [map, key]) if is_a_literal_map(map) => {
                found.push(self.search(key, map));
            }
            _ => {}
        }
        node.operands.iter().for_each(|operand| self.find_comparisons(operand, found));
    }

    fn search(&self, item: &'a Node, container: &'a Node) -> Comparison<'a> {
        Comparison { left: self.value(item), right: self.items(container), is_in: true }
    }

    fn value(&self, node: &'a Node) -> Vec<Origin<'a>> {
        match (&node.kind, node.function(), &node.operands[..]) {
            (Kind::Constant(value), ..) => vec![of_constant(value)],
            (Kind::Name(index), ..) => vec![Origin::Field(&self.inputs[*index].name)],
            (Kind::Local(level), ..) => self.locals[*level].clone(),
            (Kind::Choice, _, [_, branches @ ..]) | (_, Some(Function::Dyn), branches) => {
                branches.iter().flat_map(|branch| self.value(branch)).collect()
            }
            (Kind::Member(_), _, [container]) | (_, Some(Function::Index), [container, _]) => {
                self.indexed(container)
            }
            _ => vec![Origin::Other],
        }
    }

    /// A list's items, or a map's keys.
    fn items(&self, node: &'a Node) -> Vec<Origin<'a>> {
        let operands = node.operands.iter();
        match &node.kind {
            Kind::Constant(Value::List(items)) => items.iter().map(of_constant).collect(),
            Kind::Constant(Value::Map(map)) => {
                map.iter().map(|(key, _)| of_constant(key)).collect()
            }
            Kind::Name(index) => vec![Origin::ItemOf(&self.inputs[*index].name)],
            Kind::List => operands.flat_map(|item| self.value(item)).collect(),
            Kind::Map => operands.step_by(2).flat_map(|key| self.value(key)).collect(),
            Kind::Choice => operands.skip(1).flat_map(|branch| self.items(branch)).collect(),
            _ => vec![Origin::Other],
        }
    }

    /// A list's items, or a map's values.
    fn indexed(&self, node: &'a Node) -> Vec<Origin<'a>> {
        match &node.kind {
            Kind::Constant(Value::Map(map)) => {
                map.iter().map(|(_, value)| of_constant(value)).collect()
            }
            Kind::Map => {
                let values = node.operands.iter().skip(1).step_by(2);
                values.flat_map(|value| self.value(value)).collect()
            }
            Kind::Constant(Value::List(_)) | Kind::List => self.items(node),
            _ => vec![Origin::Other],
        }
    }
}

fn is_a_literal_map(node: &Node) -> bool {
    matches!(node.kind, Kind::Map | Kind::Constant(Value::Map(_)))
}

fn of_constant<'a>(value: &'a Value<'_>) -> Origin<'a> {
    match value {
        Value::Null => Origin::Null,
        Value::String(text) => Origin::String(text),
        _ => value
            .as_integer()
            .and_then(|int| int.try_into().ok())
            .map_or(Origin::Other, Origin::Int),
    }
}
