//! The `triggers` command. Each subcommand reads `files`, does its job and returns a `Report`.
//!
//! This library exists for the binary, its tests and its fuzzers. It is not a stable API.

mod call;
mod connection;
pub mod diff;
mod files;
mod flow;
mod generate;
mod half;
mod language;
mod parity;
mod report;
mod schemas;
mod wire_names;

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

pub use self::files::Source;
use self::files::git::Checkout;
pub use self::parity::judge_reports;
use self::report::{Format, Report};

/// Call a lookup, check a flow before release, and keep contracts from breaking or drifting
#[derive(Parser)]
#[command(
    name = "triggers",
    version,
    after_help = "\
Examples:
  triggers call players presence player_id=ada tenant_id=eu --manifest players.json
  triggers flow check flows/ --manifest players.json
  triggers diff --against origin/main players.json

Exit codes:
  0  all is well
  1  an error was found: a failed port, a blocked release, a breaking change or drift
  2  the job could not be done"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// How to print the result
    #[arg(long, global = true, value_enum, default_value_t, display_order = 100)]
    format: Format,
}

#[derive(Subcommand)]
enum Command {
    Call(call::Call),
    #[command(subcommand)]
    Flow(flow::Command),
    Diff(diff::Diff),
    Generate(generate::Generate),
    #[command(subcommand)]
    Schemas(schemas::Command),
    #[command(subcommand)]
    Parity(parity::Command),
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  source <(triggers completions bash)")]
    Completions {
        shell: Shell,
    },
}

/// Runs the command that the process's arguments name, and prints its report.
pub fn run() -> ExitCode {
    let Cli { command, format } = Cli::parse();
    let result = match command {
        Command::Call(call) => call.run(),
        Command::Flow(command) => command.run(),
        Command::Diff(diff) => diff.run(),
        Command::Generate(generate) => generate.run(),
        Command::Schemas(command) => command.run(),
        Command::Parity(command) => command.run(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "triggers", &mut script);
            return exit(io::stdout().write_all(&script), 0);
        }
    };
    let mut report = result.unwrap_or_else(Report::from);
    if format == Format::Github {
        name_files_from_the_top(&mut report);
    }
    exit(report.print(format), report.exit_code())
}

/// GitHub finds an annotation's file by its path from the top of the repository.
fn name_files_from_the_top(report: &mut Report) {
    let mut known = HashMap::new();
    for location in report.findings.iter_mut().filter_map(|finding| finding.location.as_mut()) {
        let from_the_top = known.entry(location.file.clone()).or_insert_with_key(|file| {
            let path = Some(Path::new(file)).filter(|path| path.exists())?;
            Checkout::around(path).ok().map(|(_, within)| within)
        });
        if let Some(path) = from_the_top {
            location.file.clone_from(path);
        }
    }
}

fn exit(printed: io::Result<()>, code: u8) -> ExitCode {
    match printed {
        // A closed pipe, as under `head`, does not change the verdict.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            eprintln!("error: cannot write the output: {error}");
            ExitCode::from(2)
        }
        _ => ExitCode::from(code),
    }
}
