//! The `triggers` command.

use std::process::ExitCode;

/// Large schemas and flows are millions of small allocations.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    triggers_cli::run()
}
