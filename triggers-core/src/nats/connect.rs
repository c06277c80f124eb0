//! Opens a connection with the settings that lookups need.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use async_nats::{Client, ConnectOptions, Event, ServerAddr};
use percent_encoding::percent_decode_str;

use super::error::{ConnectError, ConnectErrorKind};
use crate::allowance::Allowance;

/// A dead link is noticed after three of these, in place of the client's three minutes.
const PING_INTERVAL: Duration = Duration::from_secs(5);

/// The client reads up to 128 buffers before anything else runs, so this bounds a burst.
const READ_BUFFER_BYTES: u16 = 16 * 1024;

/// Commands that wait in the client, where they can be neither shed nor cancelled.
const QUEUED_COMMANDS: usize = 256;

/// Connects as a service or a caller does.
///
/// `servers` is one URL, or several with commas between. A URL's `user:password@` or `token@` is
/// used to log in. The event callback, ping interval, read buffer and client capacity of `options`
/// are replaced. If the process has no default rustls provider, `ring` becomes it.
///
/// # Errors
///
/// If a URL is malformed, or no server accepts the connection.
pub async fn connect(servers: &str, options: ConnectOptions) -> Result<Client, ConnectError> {
    connect_watching(servers, options, |_| {}).await
}

pub(super) async fn connect_watching(
    servers: &str,
    mut options: ConnectOptions,
    watch: impl Fn(&Event) + Send + Sync + 'static,
) -> Result<Client, ConnectError> {
    let mut addresses = Vec::new();
    for (index, url) in servers.split(',').enumerate() {
        let address;
        (address, options) = take_credentials(url.trim(), options).ok_or_else(|| {
            ConnectError::new(ConnectErrorKind::InvalidUrl, format!(
                "NATS URL {} is malformed (it is not shown, as it may hold a password); write \
                 `nats://[user:password@]host:port`, and percent-encode any `/`, `#`, `?` or `,` in a password",
                index + 1
            ))
        })?;
        addresses.push(address);
    }
    let names = addresses.iter().map(ServerAddr::as_url_str).collect::<Vec<_>>().join(", ");

    // rustls panics if a program has two providers compiled in and has chosen neither.
    #[allow(deprecated, reason = "its successor, aws-lc-rs, is for a program to opt into")]
    let _already_chosen = rustls::crypto::ring::default_provider().install_default();

    let log = EventLog { servers: names.clone(), allowance: Mutex::default() };
    let options = options
        .ping_interval(PING_INTERVAL)
        .read_buffer_capacity(READ_BUFFER_BYTES)
        .client_capacity(QUEUED_COMMANDS)
        .event_callback(move |event| {
            log.record(&event);
            watch(&event);
            std::future::ready(())
        });
    options.connect(addresses).await.map_err(|error| ConnectError::from_client(&names, error))
}

/// Moves a URL's credentials into the options: the client would ignore them, and log them.
fn take_credentials(url: &str, options: ConnectOptions) -> Option<(ServerAddr, ConnectOptions)> {
    let mut url = url.parse::<ServerAddr>().ok()?.into_inner();
    let decode = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let options = match (url.username(), url.password()) {
        ("", None) => options,
        (token, None) => options.token(decode(token)),
        (user, Some(password)) => options.user_and_password(decode(user), decode(password)),
    };
    url.set_username("").and(url.set_password(None)).ok()?;
    // An `@` that is left over means that part of a password was read as the host.
    if url.as_str().contains('@') {
        return None;
    }
    Some((ServerAddr::from_url(url).ok()?, options))
}

struct EventLog {
    servers: String,
    allowance: Mutex<Allowance>,
}

impl EventLog {
    fn record(&self, event: &Event) {
        let servers = &*self.servers;
        match event {
            Event::Connected => tracing::info!(servers, "connected to NATS"),
            Event::Disconnected => tracing::warn!(servers, "disconnected from NATS; reconnecting"),
            Event::Draining | Event::Closed => tracing::debug!(servers, "NATS connection {event}"),
            _ => {
                if let Some(suppressed) = self
                    .allowance
                    .lock()
                    .ok()
                    .and_then(|mut allowance| allowance.spend(Instant::now()))
                {
                    tracing::warn!(
                        servers,
                        suppressed = (suppressed > 0).then_some(suppressed),
                        "NATS {event}"
                    );
                }
            }
        }
    }
}
