//! The contract's four limits, and one attempt's share of them.

use std::env;
use std::time::Duration;

/// The contract's limits on calls.
///
/// | Variable | Default | Bounds |
/// |---|---|---|
/// | `TRIGGERS_LOOKUP_TIMEOUT_MS` | 200 | 20 to 1000 |
/// | `TRIGGERS_LOOKUP_ATTEMPT_BUDGET_MS` | 600 | at least 1 |
/// | `TRIGGERS_LOOKUP_BREAKER_TRIP` | 5 | at least 1 |
/// | `TRIGGERS_LOOKUP_BREAKER_COOLDOWN_MS` | 10000 | at least 1 |
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    timeout: Duration,
    attempt_budget: Duration,
    pub(super) breaker_trip: u64,
    pub(super) breaker_cooldown: Duration,
}

impl Limits {
    /// Reads the process's environment. An unset or empty variable has its default.
    ///
    /// # Errors
    ///
    /// Naming each variable that is not a number within its bounds.
    pub fn from_env() -> Result<Self, LimitsError> {
        Self::from_vars(env::vars_os().map(|(name, value)| {
            (name.to_string_lossy().into_owned(), value.to_string_lossy().into_owned())
        }))
    }

    /// Reads `(variable, value)` pairs as [`from_env`](Self::from_env) reads the environment. The
    /// last value of a variable counts.
    ///
    /// # Errors
    ///
    /// As for [`from_env`](Self::from_env).
    pub fn from_vars(
        vars: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
    ) -> Result<Self, LimitsError> {
        let (vars, mut problems) = (Vec::from_iter(vars), Vec::new());
        let mut read = |variable: &str, default: u64, min: u64, max: Option<u64>| {
            let given = vars
                .iter()
                .rfind(|(name, _)| name.as_ref() == variable)
                .map(|(_, value)| value.as_ref().trim());
            let Some(text) = given.filter(|text| !text.is_empty()) else { return default };
            text.parse().ok().filter(|&value| value >= min && max.is_none_or(|max| value <= max)).unwrap_or_else(|| {
                let bounds = max.map_or_else(|| format!("of at least {min}"), |max| format!("from {min} to {max}"));
                problems.push(format!("{variable} is {text:?}, but must be a whole number {bounds}; unset it to get {default}"));
                default
            })
        };
        let limits = Self {
            timeout: Duration::from_millis(read("TRIGGERS_LOOKUP_TIMEOUT_MS", 200, 20, Some(1000))),
            attempt_budget: Duration::from_millis(read(
                "TRIGGERS_LOOKUP_ATTEMPT_BUDGET_MS",
                600,
                1,
                None,
            )),
            breaker_trip: read("TRIGGERS_LOOKUP_BREAKER_TRIP", 5, 1, None),
            breaker_cooldown: Duration::from_millis(read(
                "TRIGGERS_LOOKUP_BREAKER_COOLDOWN_MS",
                10_000,
                1,
                None,
            )),
        };
        if problems.is_empty() { Ok(limits) } else { Err(LimitsError(problems.join("\n"))) }
    }

    /// How long one call may wait.
    pub fn timeout(&self) -> Duration {
        self.timeout
    }

    /// How long all the calls of one attempt may wait.
    pub fn attempt_budget(&self) -> Duration {
        self.attempt_budget
    }

    /// How many consecutive failures open a breaker.
    pub fn breaker_trip(&self) -> u64 {
        self.breaker_trip
    }

    pub(super) fn attempt(&self) -> Attempt {
        Attempt { budget: self.attempt_budget, spent: Duration::ZERO }
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self::from_vars([("", ""); 0]).expect("the defaults are within bounds")
    }
}

/// The variables that are out of bounds, one a line.
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct LimitsError(String);

debug_as_display!(LimitsError);

/// The time that one walk of a flow has spent in lookups. Made by
/// [`Engine::attempt`](super::Engine::attempt).
#[derive(Debug)]
pub struct Attempt {
    budget: Duration,
    pub(super) spent: Duration,
}

impl Attempt {
    /// What is left of the budget.
    pub fn remaining(&self) -> Duration {
        self.budget.saturating_sub(self.spent)
    }
}
