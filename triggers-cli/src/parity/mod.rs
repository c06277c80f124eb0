//! `triggers parity`.

mod cases;
mod live;
mod manifests;

use std::path::PathBuf;

use anyhow::Result;

use crate::connection::{Connection, block_on};
use crate::report::Report;

/// Find where SDKs differ from each other, or from the contract
#[derive(clap::Subcommand)]
pub enum Command {
    /// Compare the `runtime_lookups` of one service as several SDKs declare it
    #[command(after_help = "Example:\n  triggers parity manifests rust.json go.json python.json")]
    Manifests {
        /// Two or more manifests
        #[arg(value_name = "FILE", num_args = 2.., required = true)]
        files: Vec<PathBuf>,
    },
    /// Run the conformance suite. It calls only `conformance_*` lookups, never a real one
    #[command(
        after_help = "Example:\n  triggers parity live conformance_rust conformance_go conformance_python"
    )]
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
            Self::Manifests { files } => manifests::run(&files),
            Self::Live { services, connection } => block_on(live::run(&services, &connection)),
        }
    }
}
