//! Not public API: logic that the `triggers` command shares with this crate, so that it is written
//! once. The command pins this crate's exact version.

pub use crate::flow::suggest::did_you_mean;
pub use crate::manifest::json::is_key;
use crate::nats::{ConnectError, ConnectOptions, Connector};
pub use crate::wire::envelope::read_with_raw_fields;

triggers_derive::__define_wire_name_rules!();

/// Connects as a service or a caller does, and gives the bare client.
///
/// # Errors
///
/// If a URL is malformed, or no server accepts the connection.
pub async fn connect(
    servers: &str,
    options: ConnectOptions,
) -> Result<async_nats::Client, ConnectError> {
    Ok(Connector::new(servers, options)?.open().await?.client)
}
