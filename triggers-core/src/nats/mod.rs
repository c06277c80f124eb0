//! [`ConnectOptions`] holds the credentials and the TLS settings of a service or a caller.
//! [`subject`] and [`queue_group`] give the contract's NATS names.
//!
//! The types of async-nats that [`ConnectOptions`] takes are re-exported, so a program needs no
//! dependency on it. One that has its own must use async-nats 0.53 for the types to be the same.

pub(crate) mod allowance;
mod answers;
mod connector;
pub(crate) mod contain;
mod dial;
mod error;
mod events;
mod health;
mod link;
mod log;
mod options;
mod pool;
mod servers;
mod workarounds;

#[cfg(feature = "service")]
pub(crate) use self::{events::QUEUED_EVENTS, health::Health, workarounds::unsubscribe};
pub use async_nats::{
    Auth, AuthError, ClientError, Event, ReconnectToServer, Server, ServerAddr, ServerError,
    ServerInfo, rustls,
};
pub(crate) use connector::Connector;
pub use error::{ConnectError, ConnectErrorKind};
pub(crate) use link::{HANDOVER, Link};
pub(crate) use log::Log;
pub use options::ConnectOptions;

/// Opens one connection as a service or a caller does, and gives async-nats's own client. It is for
/// a short job, such as a tool's: once the connection is lost, the client stays closed.
///
/// # Errors
///
/// If a URL is malformed, or no server accepts the connection.
pub async fn connect(
    servers: impl AsRef<str>,
    options: ConnectOptions,
) -> Result<async_nats::Client, ConnectError> {
    Ok(Connector::new(servers.as_ref(), options)?.open().await?.client)
}

/// The subject that a lookup's requests go to.
pub fn subject(service: &str, lookup: &str) -> String {
    format!("triggers.v2.service.{service}.lookup.{lookup}")
}

/// The queue group of a lookup's responders. It is the same in every SDK, so that replicas in
/// different languages share requests and do not answer them twice.
pub fn queue_group(service: &str, lookup: &str) -> String {
    format!("triggers-sdk-lookup-{service}-{lookup}")
}
