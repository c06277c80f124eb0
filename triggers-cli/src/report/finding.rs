//! One thing that a command has found.

use std::fmt;
use std::ops::Range;

use serde::Serialize;
use serde_json::{Map, Value, json};
use triggers_core::flow::Severity;

const FAILURE: &str = "cannot_run";

#[derive(Debug, Serialize)]
pub struct Finding {
    pub code: &'static str,
    pub severity: Severity,
    pub message: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub help: Vec<String>,
    #[serde(flatten)]
    pub location: Option<Location>,
    #[serde(flatten)]
    details: Map<String, Value>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Location {
    pub file: String,
    pub line: usize,
    pub column: usize,
    /// The line, and the bytes of it to underline.
    #[serde(skip)]
    pub excerpt: Option<(String, Range<usize>)>,
}

impl Finding {
    pub fn new(severity: Severity, code: &'static str, message: impl Into<String>) -> Self {
        Self {
            code,
            severity,
            message: message.into(),
            help: Vec::new(),
            location: None,
            details: Map::new(),
        }
    }

    pub fn error(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, code, message)
    }

    /// Why the job could not be done. It travels as an `anyhow::Error`.
    pub fn failure(message: impl Into<String>) -> Self {
        Self::error(FAILURE, message)
    }

    pub fn is_failure(&self) -> bool {
        self.code == FAILURE
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help.push(help.into());
        self
    }

    pub fn at(self, location: impl Into<Option<Location>>) -> Self {
        Self { location: location.into(), ..self }
    }

    /// Adds a key to the JSON form.
    pub fn with(mut self, key: &str, value: impl Serialize) -> Self {
        self.details.insert(key.to_owned(), json!(value));
        self
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Finding {}

impl From<anyhow::Error> for Finding {
    fn from(error: anyhow::Error) -> Self {
        error.downcast().unwrap_or_else(|error: anyhow::Error| {
            let mut message = error.to_string();
            // Some errors quote their cause, and it is not worth saying twice.
            for cause in error.chain().skip(1).map(ToString::to_string) {
                if !message.contains(&cause) {
                    message += &format!(": {cause}");
                }
            }
            Self::failure(message)
        })
    }
}
