//! What a command has to say, and its three formats.

mod finding;
mod github;
mod text;

use std::io::{self, BufWriter, Write};

pub use finding::{Finding, Location};
use serde::Serialize;
use serde_json::{Map, Value, json};
pub use triggers_core::flow::Severity;

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// For people
    #[default]
    Text,
    /// One object, with `findings`
    Json,
    /// GitHub Actions annotations
    Github,
}

#[derive(Default, Serialize)]
pub struct Report {
    pub findings: Vec<Finding>,
    /// Rows of cells, for people. `data` says the same to programs.
    #[serde(skip)]
    pub table: Vec<Vec<String>>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub summary: String,
    /// Source code. It has standard output to itself, so that it can be sent to a file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub document: Option<String>,
    #[serde(flatten)]
    data: Map<String, Value>,
}

impl Report {
    pub fn set(&mut self, key: &str, value: impl Serialize) {
        self.data.insert(key.to_owned(), json!(value));
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = impl ToString>) {
        self.table.push(cells.into_iter().map(|cell| cell.to_string()).collect());
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }

    pub fn exit_code(&self) -> u8 {
        if self.findings.iter().any(Finding::is_failure) {
            2
        } else {
            u8::from(self.count(Severity::Error) > 0)
        }
    }

    pub fn print(&self, format: Format) -> io::Result<()> {
        // A failure goes to stderr in every format, where it is seen even if stdout is a file.
        for finding in &self.findings {
            if finding.is_failure() || self.document.is_some() {
                writeln!(anstream::stderr(), "{}", text::finding(finding))?;
            }
        }
        let mut out = BufWriter::new(anstream::stdout().lock());
        match (format, &self.document) {
            (Format::Json, _) => {
                writeln!(out, "{}", text::escape_in_json(&serde_json::to_string_pretty(self)?))?
            }
            (_, Some(document)) => out.write_all(document.as_bytes())?,
            (Format::Text, None) => text::write(self, &mut out)?,
            (Format::Github, None) => github::write(self, &mut out)?,
        }
        out.flush()
    }
}

impl From<anyhow::Error> for Report {
    fn from(error: anyhow::Error) -> Self {
        Self { findings: vec![error.into()], ..Self::default() }
    }
}

/// "1 flow", "2 flows".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
