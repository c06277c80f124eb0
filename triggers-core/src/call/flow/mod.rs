//! Check a flow before release: [`Flow::parse`], [`Flow::analyze`], and then
//! [`Analysis::findings`]. [`Analysis::fields`] lists what a node may bind. It uses the same
//! analysis, so it never offers what the check would refuse.
//!
//! ```
//! use triggers_core::flow::Flow;
//!
//! let flow = Flow::parse(
//!     "nodes:
//!        - {id: login, kind: source, fields: {player_id: string}}
//!        - {id: mail, kind: action, inputs: {to: {field: playerid}}}
//!      \nedges:
//!        - {source: login, target: mail}",
//! )?;
//! let analysis = flow.analyze(&[]);
//! assert_eq!(analysis.findings()[0].code, "field_unavailable");
//! assert_eq!(analysis.fields("mail").unwrap()[0].name, "player_id");
//! # Ok::<_, triggers_core::flow::ParseError>(())
//! ```

mod analysis;
mod check;
mod checked;
mod contents;
mod details;
mod facts;
mod finding;
mod graph;
mod model;
mod paths;
mod picker;
mod read;
mod record;
mod released;
mod suggest;
mod uses;
mod values;
mod work;

pub use analysis::Analysis;
pub use finding::{Finding, Severity};
pub use model::{Flow, LookupUse};
pub use picker::Offer;
pub use read::ParseError;
pub use released::{CheckedBinding, Source};
pub use suggest::did_you_mean;
#[doc(no_inline)]
pub use triggers_cel as cel;
pub use uses::ValueUse;
