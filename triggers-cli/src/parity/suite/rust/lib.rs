//! Connects the suite to your SDK. `triggers parity suite` keeps your edits to this file.

use std::error::Error;

pub use triggers_core::{LookupParams, LookupResult, LookupScalar};

/// The manifest, as JSON, of a service with one lookup that takes `P` and answers with `R`.
pub fn manifest<P: LookupParams, R: LookupResult>() -> Result<String, Box<dyn Error>> {
    Ok(triggers_core::Manifest::builder("suite").declare::<P, R>("case").build()?.to_string())
}
