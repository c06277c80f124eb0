//! From text to a program, with one budget for any number of expressions.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use crate::budget::Budget;
use crate::error::{CompileError, CompileErrorKind};
use crate::expression::{Expression, Meaning};
use crate::fields::Fields;
use crate::pattern::Patterns;
use crate::program::Program;
use crate::tree::{Kind, Node};
use crate::types::Types;
use crate::value::Value;
use crate::{absence, check, fold, numbers, syntax};

/// Parses and checks one expression, for records that are JSON.
///
/// # Errors
///
/// As [`Compiler::parse`] and [`Compiler::compile_for_json`].
pub fn compile(source: &str, fields: &Fields) -> Result<Program, CompileError> {
    let mut compiler = Compiler::new();
    let expression = compiler.parse(source)?;
    compiler.compile_for_json(&expression, fields, Types::ALL)
}

/// Compiles the expressions of one document, and bounds their time and memory as a whole.
///
/// An expression or a pattern that it has met before costs nothing more. Once the budget is spent,
/// each new one fails with [`CompileErrorKind::BudgetSpent`].
pub struct Compiler {
    budget: Budget,
    patterns: Patterns,
    expressions: HashMap<Arc<str>, Result<Expression, CompileError>>,
    programs: HashMap<Request, Result<Program, CompileError>>,
}

/// All that a program depends on.
#[derive(PartialEq, Eq, Hash)]
struct Request {
    source: Arc<str>,
    meanings: Vec<Meaning>,
    /// What the value is needed as, if the records are JSON alone.
    wanted_from_json: Option<Types>,
}

impl Compiler {
    /// A compiler with a budget of 256 million units.
    pub fn new() -> Self {
        Self::with_budget(256_000_000)
    }

    /// A compiler with a budget of your own. A unit is about one byte that is made or scanned.
    pub fn with_budget(units: usize) -> Self {
        Self {
            budget: Budget::new(units),
            patterns: Patterns::default(),
            expressions: HashMap::new(),
            programs: HashMap::new(),
        }
    }

    /// The units that are left.
    pub fn budget(&self) -> usize {
        self.budget.left()
    }

    /// Parses an expression, and compiles its literal patterns.
    ///
    /// # Errors
    ///
    /// If it is not standard CEL, has a literal that cannot be used, or is past a limit.
    pub fn parse(&mut self, source: &str) -> Result<Expression, CompileError> {
        if let Some(known) = self.expressions.get(source) {
            return known.clone();
        }
        let source = Arc::<str>::from(source);
        let parsed = syntax::parse(&source, &mut self.patterns, &mut self.budget)
            .map(|tree| Expression { source: Arc::clone(&source), tree: tree.into() });
        self.expressions.insert(source, parsed.clone());
        parsed
    }

    /// Checks an expression against the types of a record's fields.
    ///
    /// A field may hold what JSON does not describe, such as a time, or a number that may be an int
    /// or a double. Give those to [`Program::evaluate_with`].
    ///
    /// # Errors
    ///
    /// If cel-go would refuse it, if it uses an optional with no guard, or if it fails for every
    /// record.
    pub fn compile(
        &mut self,
        expression: &Expression,
        fields: &Fields,
    ) -> Result<Program, CompileError> {
        self.program(expression, fields, None)
    }

    /// As [`compile`](Self::compile), and makes sure that a JSON record says all that it needs.
    ///
    /// A field that may be an int or a double is read as the one with which the expression is well
    /// typed and gives one of the `wanted` types.
    ///
    /// # Errors
    ///
    /// Also if both would do and would give different values, or if it reads a compound field.
    pub fn compile_for_json(
        &mut self,
        expression: &Expression,
        fields: &Fields,
        wanted: Types,
    ) -> Result<Program, CompileError> {
        self.program(expression, fields, Some(wanted))
    }

    fn program(
        &mut self,
        expression: &Expression,
        fields: &Fields,
        wanted_from_json: Option<Types>,
    ) -> Result<Program, CompileError> {
        let (source, meanings) = (Arc::clone(&expression.source), expression.meanings(fields)?);
        let request = Request { source, meanings, wanted_from_json };
        let entry = self.programs.entry(request);
        entry.or_insert_with_key(|request| build(expression, request, &mut self.budget)).clone()
    }
}

fn build(
    Expression { source, tree }: &Expression,
    Request { meanings, wanted_from_json, .. }: &Request,
    budget: &mut Budget,
) -> Result<Program, CompileError> {
    let checked_types = check::types_of(&tree.root, meanings, budget)?;
    // The program keeps a copy of the tree.
    budget.steps(source.len())?;
    let root = with_types_as_constants(&tree.root, meanings);
    let may_be_absent = absence::may_be_absent(&root, meanings).map_err(|index| {
        let name = &tree.names[index].text;
        let reason = format!(
            "uses `{name}` where it may be absent; guard it, as in \
             `{name} == null ? DEFAULT : {name}` or `{name} != null && ..`"
        );
        CompileError::new(CompileErrorKind::Unguarded, reason)
    })?;
    let root = fold::folded(root, budget)?;
    let types = match &root.kind {
        Kind::Name(index) => meanings[*index].field_types(),
        Kind::Constant(value) => value.types(),
        _ if may_be_absent => checked_types | Types::NULL,
        _ => checked_types,
    };
    let inputs = numbers::inputs(tree, meanings, *wanted_from_json, budget)?;
    Ok(Program::new(Arc::clone(source), root, inputs, types))
}

fn with_types_as_constants(node: &Node, meanings: &[Meaning]) -> Node {
    if let Kind::Name(index) = node.kind
        && let Meaning::Type(name) = meanings[index]
    {
        return Node::leaf(Kind::Constant(Value::Type(name)));
    }
    let operands = node.operands.iter().map(|operand| with_types_as_constants(operand, meanings));
    Node { kind: node.kind.clone(), operands: operands.collect() }
}

impl Default for Compiler {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Compiler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Compiler").field("budget", &self.budget()).finish_non_exhaustive()
    }
}
