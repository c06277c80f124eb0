//! Compiles and runs RE2 patterns, within a budget.
//!
//! No cost here is guessed from a pattern's text. Compiling is charged for the tree that
//! regex-automata walks and the memory that it reports, and a search for the states that it builds.

mod class;
mod re2;
mod search;

use std::collections::HashMap;
use std::sync::Arc;

use regex_automata::nfa::thompson::{self, WhichCaptures};
use regex_syntax::hir::{Class, Hir, HirKind};

use self::re2::Refusal;
pub(crate) use self::search::Pattern;
use crate::budget::Budget;
use crate::error::{CompileError, CompileErrorKind, EvaluationError};

const MOST_BYTES_OF_A_LITERAL: usize = 10 << 20;
/// A pattern that comes from the record is compiled for each record, so it gets less.
const MOST_BYTES_FROM_A_RECORD: usize = 256 << 10;
/// The compiler sets up tables of a fixed size for each pattern.
const COST_OF_STARTING: usize = 12 << 10;
const COST_OF_A_PART: usize = 32;

/// The literal patterns that have been compiled, by their text.
#[derive(Default)]
pub(crate) struct Patterns(HashMap<String, Arc<Pattern>>);

impl Patterns {
    pub(crate) fn literal(
        &mut self,
        source: &str,
        budget: &mut Budget,
    ) -> Result<Arc<Pattern>, CompileError> {
        if let Some(known) = self.0.get(source) {
            return Ok(Arc::clone(known));
        }
        let refused = |kind, reason: &str| {
            CompileError::new(kind, format!("has the pattern {source:?}, which {reason}"))
        };
        let pattern = match compile(source, MOST_BYTES_OF_A_LITERAL, budget) {
            Ok(pattern) => Arc::new(pattern),
            Err(Refusal::NotRe2(reason)) => return Err(refused(CompileErrorKind::Pattern, reason)),
            Err(Refusal::TooLarge(why)) => return Err(refused(CompileErrorKind::TooLarge, why)),
            Err(Refusal::Spent(spent)) => return Err(spent.into()),
        };
        self.0.insert(source.to_owned(), Arc::clone(&pattern));
        Ok(pattern)
    }
}

pub(crate) fn from_record(source: &str, budget: &mut Budget) -> Result<Pattern, EvaluationError> {
    compile(source, MOST_BYTES_FROM_A_RECORD, budget).map_err(|refusal| match refusal {
        Refusal::Spent(spent) => spent.into(),
        Refusal::NotRe2(_) | Refusal::TooLarge(_) => EvaluationError::InvalidPattern,
    })
}

fn compile(source: &str, most_bytes: usize, budget: &mut Budget) -> Result<Pattern, Refusal> {
    const TOO_LARGE: Refusal = Refusal::TooLarge("is too large; use fewer or shorter repeats");
    let hir = re2::parse(source, budget)?;
    // The limit on bytes alone would not bound the time: a class of many ranges can be small.
    let cost = parts(&hir).saturating_mul(COST_OF_A_PART);
    if cost > most_bytes * 4 {
        return Err(TOO_LARGE);
    }
    budget.bytes(COST_OF_STARTING + cost)?;

    let config = thompson::Config::new()
        .which_captures(WhichCaptures::None)
        .nfa_size_limit(Some(most_bytes));
    let nfa = thompson::Compiler::new().configure(config).build_from_hir(&hir);
    budget.bytes(nfa.as_ref().map_or(most_bytes, thompson::NFA::memory_usage))?;
    nfa.ok().and_then(Pattern::new).ok_or(TOO_LARGE)
}

/// How many nodes, bytes and ranges the compiler visits. It writes each repeat out.
fn parts(hir: &Hir) -> usize {
    let within = match hir.kind() {
        HirKind::Empty | HirKind::Look(_) => 0,
        HirKind::Literal(literal) => literal.0.len(),
        HirKind::Class(Class::Unicode(class)) => class.ranges().len(),
        HirKind::Class(Class::Bytes(class)) => class.ranges().len(),
        HirKind::Repetition(repeat) => {
            let copies = repeat.max.unwrap_or(repeat.min).max(1);
            parts(&repeat.sub).saturating_mul(copies as usize)
        }
        HirKind::Capture(group) => parts(&group.sub),
        HirKind::Concat(all) | HirKind::Alternation(all) => {
            all.iter().map(parts).fold(0, usize::saturating_add)
        }
    };
    within.saturating_add(1)
}
