//! A field's details in words, for a language whose SDK cannot declare them.

use serde_json::Value;
use triggers_core::manifest::FieldDetails;

const WIDTH: usize = 80;

/// Lines that each begin with `opening`, or nothing if the field has no details.
pub(super) fn comment(details: Option<&FieldDetails>, opening: &str) -> String {
    let Some(details) = details else { return String::new() };
    let mut phrases = Vec::new();
    if let Some((last, others)) = details.values.split_last() {
        phrases.push("One of".to_owned());
        phrases.extend(others.iter().map(|value| quoted(value) + ","));
        phrases.push(quoted(last) + ".");
    }
    if details.open {
        phrases.push("Other values may be sent.".to_owned());
    }
    if details.catch_all {
        phrases.push("A reader takes any other value too.".to_owned());
    }
    if let Some(format) = &details.format {
        phrases.push(format!("Its format is {format:?}."));
    }

    let mut lines: Vec<String> = Vec::new();
    for phrase in phrases {
        match lines.last_mut() {
            Some(line) if line.len() + phrase.len() < WIDTH => *line += &format!(" {phrase}"),
            _ => lines.push(format!("{opening} {phrase}")),
        }
    }
    lines.into_iter().map(|line| line + "\n").collect()
}

/// Rust's escapes leave nothing that could end a comment or hide its text, and JSON's do not.
fn quoted(value: &Value) -> String {
    match value {
        Value::String(text) => format!("{text:?}"),
        other => other.to_string().escape_debug().to_string(),
    }
}
