//! Calling a lookup: from a program, or from a node of a flow that has passed its check.

#[cfg(feature = "flow")]
mod binding;
#[cfg(feature = "client")]
pub mod client;
#[cfg(feature = "engine")]
pub mod engine;
#[cfg(feature = "flow")]
pub mod flow;
#[cfg(all(feature = "service", feature = "client"))]
mod in_process;
