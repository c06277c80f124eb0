//! GitHub Actions workflow commands: every line is one annotation.

use std::io::{self, Write};

use super::text::{printable, table};
use super::{Location, Report, Severity};

pub(super) fn write(report: &Report, out: &mut impl Write) -> io::Result<()> {
    for finding in &report.findings {
        let level = match finding.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            _ => "notice",
        };
        let place = finding.location.as_ref().map(|Location { file, line, column, .. }| {
            format!("file={},line={line},col={column},", property(file))
        });
        // GitHub shows only a step's first ten annotations. The log has the rest, but only their
        // messages.
        let message = match &finding.location {
            Some(Location { file, line, column, .. }) => {
                format!("{}:{line}:{column}: {}", file.trim_start_matches("./"), finding.message)
            }
            None => finding.message.clone(),
        };
        let help = finding.help.iter().map(|help| format!("\nhelp: {}", printable(help)));
        let text: String = [printable(&message)].into_iter().chain(help).collect();
        writeln!(
            out,
            "::{level} {}title={}::{}",
            place.unwrap_or_default(),
            finding.code,
            data(&text)
        )?;
    }
    for text in
        [table(&report.table), printable(&report.summary)].iter().filter(|text| !text.is_empty())
    {
        writeln!(out, "::notice title=triggers::{}", data(text))?;
    }
    Ok(())
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\n', "%0A")
}

fn property(path: &str) -> String {
    data(&printable(path.trim_start_matches("./"))).replace(':', "%3A").replace(',', "%2C")
}
