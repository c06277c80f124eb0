//! `triggers schemas`.

mod baseline;
mod check;
mod ledger;
mod store;
mod update;
mod upstream;

use std::path::{Path, PathBuf};

use anyhow::Result;

use self::store::Store;
use crate::diff::verdict::{Acknowledged, version_number};
use crate::report::Report;

/// Vendor JSON Schemas with their upstream commit and hashes, and find drift
#[derive(clap::Subcommand)]
pub enum Command {
    /// Check every file against its recorded hash
    #[command(after_help = "Example:\n  triggers schemas check --dir schemas")]
    Check {
        #[command(flatten)]
        folder: Folder,
    },
    /// Copy upstream's schemas, or record the local ones. A breaking change is refused
    #[command(after_help = "\
Examples:
  triggers schemas update --upstream ../heddle
  triggers schemas update --upstream ../heddle --schema-version v2
  triggers schemas update")]
    Update {
        #[command(flatten)]
        folder: Folder,
        /// Upstream's git checkout. Without it, the local files are the source
        #[arg(long, value_name = "CHECKOUT")]
        upstream: Option<PathBuf>,
        #[command(flatten)]
        acknowledged: Acknowledged,
    },
    /// Compare with upstream's schemas, and change nothing
    #[command(after_help = "Example:\n  triggers schemas check-upstream --upstream ../heddle")]
    CheckUpstream {
        #[command(flatten)]
        folder: Folder,
        /// Upstream's checkout
        #[arg(long, value_name = "CHECKOUT")]
        upstream: PathBuf,
    },
}

#[derive(clap::Args)]
pub struct Folder {
    /// The folder with manifest.json and a folder for each version
    #[arg(long, default_value = "schemas")]
    dir: PathBuf,
    /// The version, such as v2 [default: all for `check`, else the newest]
    #[arg(long = "schema-version", value_name = "VERSION", value_parser = version)]
    version: Option<String>,
}

impl Folder {
    fn version(&self) -> Option<&str> {
        self.version.as_deref()
    }
}

fn version(name: &str) -> Result<String, &'static str> {
    version_number(name).map(|_| name.to_owned()).ok_or("a version is `v` and a number, such as v2")
}

impl Command {
    pub fn run(self) -> Result<Report> {
        match self {
            Self::Check { folder } => check::local(&Store::open(&folder.dir)?, folder.version()),
            Self::Update { folder, upstream, acknowledged } => {
                // Only schemas that are copied in need a new folder.
                let open = if upstream.as_deref().is_some_and(Path::is_dir) {
                    Store::create
                } else {
                    Store::open
                };
                update::run(
                    &open(&folder.dir)?,
                    upstream.as_deref(),
                    folder.version(),
                    &acknowledged,
                )
            }
            Self::CheckUpstream { folder, upstream } => {
                check::against_upstream(&Store::open(&folder.dir)?, &upstream, folder.version())
            }
        }
    }
}
