//! The format for people. Styles are always written, and the stream drops them off a terminal.

use std::io::{self, Write};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::{Finding, Location, Report, Severity};

pub(super) fn write(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let findings = report.findings.iter().filter(|finding| !finding.is_failure()).map(finding);
    let blocks =
        [table(&report.table)].into_iter().chain(findings).chain([printable(&report.summary)]);
    for (index, block) in blocks.filter(|block| !block.is_empty()).enumerate() {
        writeln!(out, "{}{}", if index == 0 { "" } else { "\n" }, without_commands(&block))?;
    }
    Ok(())
}

pub(super) fn finding(finding: &Finding) -> String {
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        _ => Level::INFO,
    };
    let title = level.primary_title(printable(&finding.message));
    let mut group =
        Group::with_title(if finding.is_failure() { title } else { title.id(finding.code) });
    if let Some(Location { file, line, column, excerpt }) = &finding.location {
        group = match excerpt {
            Some((text, span))
                if !text.contains(|letter| letter != '\t' && is_unprintable(letter)) =>
            {
                group.element(
                    Snippet::source(text)
                        .line_start(*line)
                        .path(printable(file))
                        .annotation(AnnotationKind::Primary.span(span.clone())),
                )
            }
            _ => group.element(Origin::path(printable(file)).line(*line).char_column(*column)),
        };
    }
    let group =
        group.elements(finding.help.iter().map(|help| Level::HELP.message(printable(help))));
    without_commands(&Renderer::styled().render(&[group]))
}

pub(super) fn table(rows: &[Vec<String>]) -> String {
    let rows: Vec<Vec<_>> =
        rows.iter().map(|row| row.iter().map(|cell| printable(cell)).collect()).collect();
    let mut widths = vec![0; rows.iter().map(Vec::len).max().unwrap_or(0)];
    for (column, cell) in rows.iter().flat_map(|row| row.iter().enumerate()) {
        widths[column] = cell.chars().count().clamp(widths[column], 60);
    }
    let line = |row: &Vec<String>| {
        row.iter()
            .zip(&widths)
            .map(|(cell, width)| format!("{cell:width$}  "))
            .collect::<String>()
            .trim_end()
            .to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// Whether a terminal would act on `letter`, or reorder the text around it.
fn is_unprintable(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn escape(text: &str, escape: impl Fn(char) -> String) -> String {
    let mut escaped = String::with_capacity(text.len());
    for letter in text.chars() {
        if is_unprintable(letter) { escaped += &escape(letter) } else { escaped.push(letter) }
    }
    escaped
}

/// One line that shows as it is written.
pub(super) fn printable(text: &str) -> String {
    escape(text, |letter| letter.escape_default().to_string())
}

/// The same JSON, with escapes for what serde_json leaves raw and a terminal or a CI log acts on.
pub(super) fn escape_in_json(json: &str) -> String {
    escape(json, |letter| {
        if letter == '\n' { letter.into() } else { format!("\\u{:04x}", u32::from(letter)) }
    })
    .replace("##[", "##\\u005b")
}

/// A CI runner obeys a log line that starts with `::`, or has `##[` anywhere.
fn without_commands(text: &str) -> String {
    let line = |line: &str| {
        if line.trim_start().starts_with("::") {
            line.replacen("::", "\\::", 1)
        } else {
            line.to_owned()
        }
    };
    text.lines().map(line).collect::<Vec<_>>().join("\n").replace("##[", "##\\[")
}
