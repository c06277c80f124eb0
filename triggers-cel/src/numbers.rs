//! Decides how each field's number is read.
//!
//! JSON does not say whether `5` is an int or a double, and the two divide differently. Where a
//! field's declared types leave that open, it must make no difference, or only one of them may fit.

use crate::budget::Budget;
use crate::check;
use crate::error::{CompileError, CompileErrorKind};
use crate::expression::Meaning;
use crate::input::{Input, Numbers};
use crate::signatures::{Conversion, Function};
use crate::tree::{Kind, Node, Tree};
use crate::types::Types;

/// How to read each of the expression's names.
pub(crate) fn inputs(
    tree: &Tree,
    meanings: &[Meaning],
    wanted_from_json: Option<Types>,
    budget: &mut Budget,
) -> Result<Vec<Input>, CompileError> {
    let mut is_told_apart = vec![false; meanings.len()];
    mark_told_apart(&tree.root, false, &mut is_told_apart);

    let mut inputs = Vec::new();
    for (index, meaning) in meanings.iter().enumerate() {
        let (name, types) = (&tree.names[index].text, meaning.field_types());
        if wanted_from_json.is_some() && types.intersects(Types::COMPOUND) {
            let reason = format!(
                "reads `{name}`, which is not flat; put what it needs from that field in a field \
                 of its own"
            );
            return Err(CompileError::new(CompileErrorKind::NotFlat, reason));
        }
        let may_be = |number| types.intersects(number | Types::DYN);
        let numbers = match (may_be(Types::INT), may_be(Types::DOUBLE), wanted_from_json) {
            (true, false, _) => Numbers::Int,
            (false, true, _) => Numbers::Double,
            (true, true, _) if !is_told_apart[index] => Numbers::AsWritten,
            (true, true, Some(wanted)) => only_fitting(tree, meanings, index, wanted, budget)?,
            _ => Numbers::Refused,
        };
        inputs.push(Input::new(name.clone(), types, numbers));
    }
    Ok(inputs)
}

/// Checks the expression with the name at `index` as an int, and again with it as a double.
fn only_fitting(
    tree: &Tree,
    meanings: &[Meaning],
    index: usize,
    wanted: Types,
    budget: &mut Budget,
) -> Result<Numbers, CompileError> {
    let mut supposed = meanings.to_vec();
    let mut fits = |number: Types| {
        // A field that is not declared may be optional, and be compared with `null`.
        supposed[index] = Meaning::Field(number | Types::NULL);
        match check::types_of(&tree.root, &supposed, budget) {
            Ok(types) => Ok(types.fits(wanted | Types::NULL)),
            Err(error) if error.kind() == CompileErrorKind::Type => Ok(false),
            Err(error) => Err(error),
        }
    };
    match (fits(Types::INT)?, fits(Types::DOUBLE)?) {
        (true, false) => Ok(Numbers::Int),
        (false, true) => Ok(Numbers::Double),
        (false, false) => Ok(Numbers::Refused),
        (true, true) => {
            let reason = format!(
                "reads `{}`, which could be an int or a double, and the two give different \
                 values; give that field one declared type",
                tree.names[index].text
            );
            Err(CompileError::new(CompileErrorKind::AmbiguousNumber, reason))
        }
    }
}

/// Marks each name for which the int 5 and the double 5 may give different values. `matters` is
/// true if the expression around `node` treats the two differently.
fn mark_told_apart(node: &Node, matters: bool, is_told_apart: &mut [bool]) {
    let matters_within = match (&node.kind, node.function()) {
        (Kind::Name(index), _) => return is_told_apart[*index] |= matters,
        (Kind::Choice | Kind::List | Kind::Map | Kind::Member(_), _) => matters,
        (_, Some(Function::Dyn | Function::Index)) => matters,
        (_, Some(Function::Convert(to))) => {
            matches!(to, Conversion::String | Conversion::Timestamp)
        }
        (_, Some(Function::Arithmetic(_) | Function::Negate | Function::Type)) => true,
        _ => matches!(node.kind, Kind::Loop(_)),
    };
    for operand in &node.operands {
        mark_told_apart(operand, matters_within, is_told_apart);
    }
}
