//! The bound on time and memory, for one evaluation or for all that one compiler does.
//!
//! Work is counted and not timed, so that an expression has one outcome on every machine. A unit is
//! one byte that is made or scanned, and other work is priced to take no longer for each unit.

use crate::error::{CompileError, CompileErrorKind, EvaluationError};

/// A budget has run out.
#[derive(Debug)]
pub(crate) struct Spent;

#[derive(Debug)]
pub(crate) struct Budget {
    left: usize,
    /// A second budget, for the searches that are charged their worst case before they start.
    left_for_short_searches: usize,
}

impl Budget {
    pub(crate) const EVALUATION: usize = 16 << 20;
    /// What one operation costs. It is more than the size of a value, so it also covers storing an
    /// item of a list.
    pub(crate) const STEP: usize = 64;

    pub(crate) const fn new(units: usize) -> Self {
        Self { left: units, left_for_short_searches: units / 2 }
    }

    pub(crate) fn left(&self) -> usize {
        self.left
    }

    #[inline]
    pub(crate) fn steps(&mut self, count: usize) -> Result<(), Spent> {
        self.bytes(count.saturating_mul(Self::STEP))
    }

    /// A budget that has run out stays empty, so that `||` cannot pass over the fault.
    #[inline]
    pub(crate) fn bytes(&mut self, count: usize) -> Result<(), Spent> {
        self.left = self.left.saturating_sub(count);
        if self.left == 0 { Err(Spent) } else { Ok(()) }
    }

    /// Pays for a search's worst case and returns true, if that much is left for short searches.
    #[inline]
    pub(crate) fn prepay_search(&mut self, worst_case: usize) -> bool {
        let Some(left) = self.left_for_short_searches.checked_sub(worst_case) else { return false };
        self.left_for_short_searches = left;
        true
    }

    /// Runs `job` with a budget of its own, and then pays for what it used.
    pub(crate) fn lend<T>(
        &mut self,
        units: usize,
        job: impl FnOnce(&mut Self) -> T,
    ) -> Result<T, Spent> {
        let mut lent = Self::new(units);
        let total = |budget: &Self| budget.left + budget.left_for_short_searches;
        let before = total(&lent);
        let outcome = job(&mut lent);
        self.bytes(before - total(&lent)).map(|()| outcome)
    }
}

impl From<Spent> for EvaluationError {
    fn from(_: Spent) -> Self {
        Self::TooMuchWork
    }
}

impl From<Spent> for CompileError {
    fn from(_: Spent) -> Self {
        Self::new(
            CompileErrorKind::BudgetSpent,
            "takes too much work or memory to compile, together with those before it; use shorter \
             repeats in patterns, and give fields declared types",
        )
    }
}
