//! Users' files, from the disk or from git. Every command reads them through here.

pub mod git;
mod json;
mod keys;
mod manifests;
mod places;
mod snapshot;
mod source;
mod value_id;

pub use json::{Document, Locations, ensure_few_values};
pub use keys::{MisspelledKey, misspelled_keys};
pub use manifests::{manifests, violations};
pub use places::{Places, member};
pub use snapshot::{Snapshot, list, snapshot};
pub use source::Source;
pub use value_id::ValueId;
