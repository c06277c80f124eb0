//! A checked expression, and its value for a record.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use serde_json::Value as Json;

use crate::budget::Budget;
use crate::error::EvaluationError;
use crate::evaluate::{evaluate, test};
use crate::input::{Input, Record, Source};
use crate::origins::{self, Comparison, Origin};
use crate::tree::Node;
use crate::typed_value::{TypedValue, take_json};
use crate::types::Types;

/// An expression that is ready to run on any number of records, from any number of threads. Cloning
/// it is cheap.
#[derive(Clone)]
pub struct Program(Arc<Parts>);

struct Parts {
    source: Arc<str>,
    root: Node,
    /// One for each of the expression's names.
    inputs: Vec<Input>,
    types: Types,
}

impl Program {
    pub(crate) fn new(source: Arc<str>, root: Node, inputs: Vec<Input>, types: Types) -> Self {
        Self(Arc::new(Parts { source, root, inputs, types }))
    }

    /// Its value for a record. A field's declared type decides whether its number is an int or a
    /// double, however the JSON spells it.
    ///
    /// # Errors
    ///
    /// Where cel-go gives an error, or if the record is not as declared, the value has no JSON
    /// form, or the evaluation is past its budget.
    pub fn evaluate(&self, record: &Record) -> Result<Json, EvaluationError> {
        let Parts { root, inputs, .. } = &*self.0;
        let source = &Source { inputs, record, typed: None };
        let budget = &mut Budget::new(Budget::EVALUATION);
        if root.is_a_test() {
            return test(root, source, budget).map(Json::Bool);
        }
        take_json(evaluate(root, source, budget).as_mut().map_err(|error| *error)?, budget)
    }

    /// As [`evaluate`](Self::evaluate), for expressions that feed each other. A field in `typed`
    /// is read in place of the record's, and the value can be put there for the next expression.
    ///
    /// # Errors
    ///
    /// As `evaluate`, except that the value needs no JSON form.
    pub fn evaluate_with(
        &self,
        record: &Record,
        typed: &HashMap<String, TypedValue>,
    ) -> Result<TypedValue, EvaluationError> {
        let Parts { root, inputs, .. } = &*self.0;
        let source = &Source { inputs, record, typed: Some(typed) };
        let budget = &mut Budget::new(Budget::EVALUATION);
        evaluate(root, source, budget)?.detached(budget).map(TypedValue)
    }

    /// The types that its value may have.
    pub fn types(&self) -> Types {
        self.0.types
    }

    /// What its value may be: one origin for each branch of `?:`.
    pub fn origins(&self) -> Vec<Origin<'_>> {
        origins::of_value(&self.0.root, &self.0.inputs)
    }

    /// If its value is a list, what its items may be; if it is a map, what its keys may be.
    pub fn item_origins(&self) -> Vec<Origin<'_>> {
        origins::of_items(&self.0.root, &self.0.inputs)
    }

    /// Each of its `==`, `!=` and `in`, for a check of your own on the values that a field has.
    pub fn comparisons(&self) -> Vec<Comparison<'_>> {
        origins::of_comparisons(&self.0.root, &self.0.inputs)
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Program").field(&self.0.source).finish()
    }
}
