//! How to connect.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use std::{fmt, io};

use async_nats::{Auth, AuthError, Event, ReconnectToServer, Server, ServerInfo};
use futures_util::future::BoxFuture;

/// A dead link is noticed after three of these, in place of the client's three minutes.
const PING_INTERVAL: Duration = Duration::from_secs(5);

/// The client reads up to 128 buffers before anything else runs, so this bounds a burst.
const READ_BUFFER_BYTES: u16 = 16 * 1024;

/// Commands that wait in the client, where they can be neither shed nor cancelled.
const QUEUED_COMMANDS: usize = 256;

pub(super) type EventCallback = Arc<dyn Fn(Event) -> BoxFuture<'static, ()> + Send + Sync>;

/// How to connect to NATS. It has the methods of [`async_nats::ConnectOptions`], and whatever you
/// set is kept.
///
/// It is a type of its own because async-nats has room for one event callback, and we need one too.
/// Three defaults differ: a ping every 5 s, a 16 KiB read buffer, and a queue of 256 commands.
#[derive(Clone)]
#[must_use]
pub struct ConnectOptions {
    pub(super) client: async_nats::ConnectOptions,
    pub(super) event_callback: Option<EventCallback>,
    pub(super) retries_at_start: bool,
    pub(super) names_the_tls_server: bool,
}

/// Writes methods that pass their arguments on to async-nats's method of the same name.
macro_rules! pass_on {
    ($($method:ident($($argument:ident: $ty:ty),*);)*) => {$(
        #[doc = concat!("As [`async_nats::ConnectOptions::", stringify!($method), "`].")]
        pub fn $method(self, $($argument: $ty),*) -> Self {
            Self { client: self.client.$method($($argument),*), ..self }
        }
    )*};
}

impl ConnectOptions {
    /// The defaults.
    pub fn new() -> Self {
        Self::over(async_nats::ConnectOptions::new())
    }

    fn over(client: async_nats::ConnectOptions) -> Self {
        let client = client
            .ping_interval(PING_INTERVAL)
            .read_buffer_capacity(READ_BUFFER_BYTES)
            .client_capacity(QUEUED_COMMANDS);
        Self { client, event_callback: None, retries_at_start: false, names_the_tls_server: false }
    }

    pass_on! {
        token(token: String);
        user_and_password(user: String, password: String);
        nkey(seed: String);
        add_root_certificates(path: PathBuf);
        add_client_certificate(certificate: PathBuf, key: PathBuf);
        require_tls(is_required: bool);
        tls_first();
        tls_optional();
        tls_client_config(config: rustls::ClientConfig);
        verify_discovered_servers_by_ip();
        name(name: impl ToString);
        custom_inbox_prefix(prefix: impl ToString);
        no_echo();
        ping_interval(interval: Duration);
        connection_timeout(timeout: Duration);
        max_reconnects(count: impl Into<Option<usize>>);
        reconnect_delay_callback(callback: impl Fn(usize) -> Duration + Send + Sync + 'static);
        ignore_discovered_servers();
        retain_servers_order();
        local_address(address: SocketAddr);
        read_buffer_capacity(bytes: u16);
        client_capacity(commands: usize);
        subscription_capacity(messages: usize);
        skip_subject_validation(skip: bool);
    }

    /// Has `callback` called with each event of the connection, in order, on your runtime.
    pub fn event_callback<Fut: Future<Output = ()> + Send + 'static>(
        self,
        callback: impl Fn(Event) -> Fut + Send + Sync + 'static,
    ) -> Self {
        Self { event_callback: Some(Arc::new(move |event| Box::pin(callback(event)))), ..self }
    }

    /// Has `serve` or `connect` wait until a server answers, and not fail if none does at first.
    pub fn retry_on_initial_connect(self) -> Self {
        Self { retries_at_start: true, ..self }
    }

    /// As [`async_nats::ConnectOptions::tls_server_name`].
    pub fn tls_server_name(self, name: impl ToString) -> Self {
        Self { client: self.client.tls_server_name(name), names_the_tls_server: true, ..self }
    }

    /// As [`async_nats::ConnectOptions::reconnect_to_server_callback`].
    pub fn reconnect_to_server_callback<Fut>(
        self,
        callback: impl Fn(Vec<Server>, ServerInfo) -> Fut + Send + Sync + 'static,
    ) -> Self
    where
        Fut: Future<Output = Option<ReconnectToServer>> + Send + Sync + 'static,
    {
        Self { client: self.client.reconnect_to_server_callback(callback), ..self }
    }

    /// As [`async_nats::ConnectOptions::jwt`].
    pub fn jwt<Fut>(
        self,
        jwt: String,
        sign: impl Fn(Vec<u8>) -> Fut + Send + Sync + 'static,
    ) -> Self
    where
        Fut: Future<Output = Result<Vec<u8>, AuthError>> + Send + Sync + 'static,
    {
        Self { client: self.client.jwt(jwt, sign), ..self }
    }

    /// Logs in with the text of a `.creds` file.
    ///
    /// # Errors
    ///
    /// If it has no JWT or no seed.
    pub fn credentials(self, text: &str) -> io::Result<Self> {
        Ok(Self { client: self.client.credentials(text)?, ..self })
    }

    /// Logs in with a `.creds` file.
    ///
    /// # Errors
    ///
    /// If it cannot be read, or has no JWT or no seed.
    pub async fn credentials_file(self, path: impl AsRef<Path>) -> io::Result<Self> {
        Ok(Self { client: self.client.credentials_file(path).await?, ..self })
    }

    /// The defaults, and [`token`](Self::token).
    pub fn with_token(token: String) -> Self {
        Self::new().token(token)
    }

    /// The defaults, and [`user_and_password`](Self::user_and_password).
    pub fn with_user_and_password(user: String, password: String) -> Self {
        Self::new().user_and_password(user, password)
    }

    /// The defaults, and [`nkey`](Self::nkey).
    pub fn with_nkey(seed: String) -> Self {
        Self::new().nkey(seed)
    }

    /// The defaults, and [`jwt`](Self::jwt).
    pub fn with_jwt<Fut>(jwt: String, sign: impl Fn(Vec<u8>) -> Fut + Send + Sync + 'static) -> Self
    where
        Fut: Future<Output = Result<Vec<u8>, AuthError>> + Send + Sync + 'static,
    {
        Self::new().jwt(jwt, sign)
    }

    /// The defaults, and [`credentials`](Self::credentials).
    ///
    /// # Errors
    ///
    /// If the text has no JWT or no seed.
    pub fn with_credentials(text: &str) -> io::Result<Self> {
        Self::new().credentials(text)
    }

    /// The defaults, and [`credentials_file`](Self::credentials_file).
    ///
    /// # Errors
    ///
    /// If it cannot be read, or has no JWT or no seed.
    pub async fn with_credentials_file(path: impl AsRef<Path>) -> io::Result<Self> {
        Self::new().credentials_file(path).await
    }

    /// As [`async_nats::ConnectOptions::with_auth_callback`].
    pub fn with_auth_callback<Fut>(
        callback: impl Fn(Vec<u8>) -> Fut + Send + Sync + 'static,
    ) -> Self
    where
        Fut: Future<Output = Result<Auth, AuthError>> + Send + Sync + 'static,
    {
        Self::over(async_nats::ConnectOptions::with_auth_callback(callback))
    }
}

impl Default for ConnectOptions {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for ConnectOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.client.fmt(f)
    }
}
