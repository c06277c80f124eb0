//! The contract's four limits.

use std::env;
use std::num::NonZeroU64;
use std::time::Duration;

const TIMEOUT: Variable =
    Variable { name: "TRIGGERS_LOOKUP_TIMEOUT_MS", default: 200, min: 20, max: Some(1000) };
const ATTEMPT_BUDGET: Variable =
    Variable { name: "TRIGGERS_LOOKUP_ATTEMPT_BUDGET_MS", default: 600, min: 1, max: None };
const BREAKER_TRIP: Variable =
    Variable { name: "TRIGGERS_LOOKUP_BREAKER_TRIP", default: 5, min: 1, max: None };
const BREAKER_COOLDOWN: Variable =
    Variable { name: "TRIGGERS_LOOKUP_BREAKER_COOLDOWN_MS", default: 10_000, min: 1, max: None };

/// One limit, as the environment gives it.
struct Variable {
    name: &'static str,
    default: u64,
    min: u64,
    max: Option<u64>,
}

impl Variable {
    fn parse(&self, text: &str) -> Result<u64, String> {
        let Self { name, default, min, max } = *self;
        match text.parse() {
            _ if text.is_empty() => Ok(default),
            Ok(value) if value >= min && max.is_none_or(|max| value <= max) => Ok(value),
            _ => Err(format!(
                "{name} is {text:?}, but must be a whole number {}; unset it to get {default}",
                self.bounds()
            )),
        }
    }

    /// Holds a `duration` that a program sets to the bounds of this variable, in milliseconds.
    fn check(&self, limit: &str, duration: Duration) -> Result<Duration, LimitsError> {
        let is_too_long = self.max.is_some_and(|max| duration > Duration::from_millis(max));
        if duration < Duration::from_millis(self.min) || is_too_long {
            return Err(LimitsError(format!(
                "the {limit} is {duration:?}, but the contract needs one {} ms",
                self.bounds()
            )));
        }
        Ok(duration)
    }

    fn bounds(&self) -> String {
        match self.max {
            Some(max) => format!("from {} to {max}", self.min),
            None => format!("of at least {}", self.min),
        }
    }
}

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
        let mut read = |variable: &Variable| {
            let given = vars.iter().rfind(|(name, _)| name.as_ref() == variable.name);
            let text = given.map_or("", |(_, value)| value.as_ref().trim());
            variable.parse(text).unwrap_or_else(|problem| {
                problems.push(problem);
                variable.default
            })
        };
        let limits = Self {
            timeout: Duration::from_millis(read(&TIMEOUT)),
            attempt_budget: Duration::from_millis(read(&ATTEMPT_BUDGET)),
            breaker_trip: read(&BREAKER_TRIP),
            breaker_cooldown: Duration::from_millis(read(&BREAKER_COOLDOWN)),
        };
        if problems.is_empty() { Ok(limits) } else { Err(LimitsError(problems.join("\n"))) }
    }

    /// Sets how long one call may wait.
    ///
    /// # Errors
    ///
    /// Unless it is from 20 ms to 1 s.
    pub fn with_timeout(self, timeout: Duration) -> Result<Self, LimitsError> {
        Ok(Self { timeout: TIMEOUT.check("timeout", timeout)?, ..self })
    }

    /// Sets how long all the calls of one attempt may wait.
    ///
    /// # Errors
    ///
    /// If it is under 1 ms.
    pub fn with_attempt_budget(self, budget: Duration) -> Result<Self, LimitsError> {
        Ok(Self { attempt_budget: ATTEMPT_BUDGET.check("attempt budget", budget)?, ..self })
    }

    /// Sets how many consecutive failures open a breaker.
    #[must_use]
    pub fn with_breaker_trip(self, failures: NonZeroU64) -> Self {
        Self { breaker_trip: failures.get(), ..self }
    }

    /// Sets how long an open breaker waits before it lets a call through.
    ///
    /// # Errors
    ///
    /// If it is under 1 ms.
    pub fn with_breaker_cooldown(self, cooldown: Duration) -> Result<Self, LimitsError> {
        Ok(Self { breaker_cooldown: BREAKER_COOLDOWN.check("breaker cooldown", cooldown)?, ..self })
    }

    /// An engine's limits, where no call can wait for longer than a whole attempt.
    #[cfg(feature = "engine")]
    pub(crate) fn within_budget(self) -> Self {
        Self { timeout: self.timeout.min(self.attempt_budget), ..self }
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

    /// How long an open breaker waits before it lets a call through.
    pub fn breaker_cooldown(&self) -> Duration {
        self.breaker_cooldown
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self::from_vars([("", ""); 0]).expect("the defaults are within bounds")
    }
}

/// The limits that are out of bounds, one a line.
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct LimitsError(String);

debug_as_display!(LimitsError);
