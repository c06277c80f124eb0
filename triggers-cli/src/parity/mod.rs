//! `triggers parity`.

mod declarations;
mod keys;
mod live;
mod manifests;
mod section;
mod suite;

use std::path::PathBuf;

use anyhow::Result;
pub use declarations::judge_reports;

use crate::connection::{Connection, block_on};
use crate::language::Language;
use crate::report::Report;

/// Find where SDKs differ from each other, or from the contract
#[derive(clap::Subcommand)]
pub enum Command {
    /// Write the declaration cases as source, with a runner that prints a report
    #[command(after_help = "Example:\n  triggers parity suite go --out internal/suite")]
    Suite {
        language: Language,
        /// The folder to write. Your edits to the file that connects your SDK are kept
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
    },
    /// Judge the declaration suite's reports by the contract, side by side
    #[command(after_help = "Example:\n  triggers parity declarations go.json python.json")]
    Declarations {
        /// What a suite's runner printed
        #[arg(value_name = "REPORT", required = true)]
        reports: Vec<PathBuf>,
    },
    /// Compare the `runtime_lookups` of one service as several SDKs declare it
    #[command(after_help = "Example:\n  triggers parity manifests rust.json go.json python.json")]
    Manifests {
        /// Two or more manifests
        #[arg(value_name = "FILE", num_args = 2.., required = true)]
        files: Vec<PathBuf>,
    },
    /// Check running services' replies. It calls only `conformance_*` lookups, never a real one
    #[command(after_help = "Example:\n  triggers parity live conformance_rust conformance_go")]
    Live {
        /// A service that serves the conformance lookups
        #[arg(value_name = "SERVICE", required = true)]
        services: Vec<String>,
        #[command(flatten)]
        connection: Connection,
    },
}

impl Command {
    pub fn run(self) -> Result<Report> {
        match self {
            Self::Suite { language, out } => suite::write(language, &out),
            Self::Declarations { reports } => declarations::run(&reports),
            Self::Manifests { files } => manifests::run(&files),
            Self::Live { services, connection } => block_on(live::run(&services, &connection)),
        }
    }
}
