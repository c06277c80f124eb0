//! The contract's NATS names, and the connection that serving and calling share.

mod connector;
mod error;
mod events;
mod link;
mod options;
mod servers;

pub use async_nats::Event;
pub(crate) use connector::Connector;
pub use error::{ConnectError, ConnectErrorKind};
pub(crate) use link::{HANDOVER, Link};
pub use options::ConnectOptions;

/// The subject that a lookup's requests go to.
pub fn subject(service: &str, lookup: &str) -> String {
    format!("triggers.v2.service.{service}.lookup.{lookup}")
}

/// The queue group of a lookup's responders. It is the same in every SDK, so that replicas in
/// different languages share requests and do not answer them twice.
pub fn queue_group(service: &str, lookup: &str) -> String {
    format!("triggers-sdk-lookup-{service}-{lookup}")
}
