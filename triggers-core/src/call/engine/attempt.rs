//! One attempt's budget.

use std::time::Duration;

/// The time that one walk of a flow has spent in lookups. Made by
/// [`Engine::attempt`](super::Engine::attempt).
#[derive(Debug)]
pub struct Attempt {
    budget: Duration,
    pub(super) spent: Duration,
}

impl Attempt {
    pub(super) fn new(budget: Duration) -> Self {
        Self { budget, spent: Duration::ZERO }
    }

    /// What is left of the budget.
    pub fn remaining(&self) -> Duration {
        self.budget.saturating_sub(self.spent)
    }
}
