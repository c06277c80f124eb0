//! How to connect.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use std::{fmt, io};

use async_nats::{Auth, AuthError, Event, ReconnectToServer, Server, ServerInfo};
use futures_util::future::BoxFuture;

use super::servers::hash_of;

/// A dead link is noticed after three of these, in place of the client's three minutes.
const PING_INTERVAL: Duration = Duration::from_secs(5);

/// The client reads up to 128 buffers before anything else runs, so this bounds a burst.
const READ_BUFFER_BYTES: u16 = 16 * 1024;

/// Commands that wait in the client, where they can be neither shed nor cancelled.
const QUEUED_COMMANDS: usize = 256;

/// The delay before an attempt to reconnect doubles up to this, in place of four seconds.
const LONGEST_DELAY: Duration = Duration::from_secs(1);

pub(super) type EventCallback = Arc<dyn Fn(Event) -> BoxFuture<'static, ()> + Send + Sync>;

type ServerCallback = Arc<
    dyn Fn(Vec<Server>, ServerInfo) -> BoxFuture<'static, Option<ReconnectToServer>> + Send + Sync,
>;

/// How to connect to NATS. It has the methods of [`async_nats::ConnectOptions`], and whatever you
/// set is kept.
///
/// It is a type of its own because we watch the connection's events, and reconnect, ourselves. Four
/// defaults differ: a ping every 5 s, at most 1 s between attempts to reconnect, a 16 KiB read
/// buffer, and a queue of 256 commands.
#[derive(Clone)]
#[must_use]
pub struct ConnectOptions {
    /// All that concerns a single connection. async-nats has no getters, so what we must know of
    /// it is noted beside it.
    pub(super) client: async_nats::ConnectOptions,
    pub(super) tls: Tls,
    /// A hash of who logs in.
    pub(super) user: u64,
    pub(super) credentials_file: Option<PathBuf>,
    pub(super) event_callback: Option<EventCallback>,
    pub(super) retries_at_start: bool,
    pub(super) keeps_order: bool,
    pub(super) max_reconnects: Option<usize>,
    pub(super) reconnect_delay: Arc<dyn Fn(usize) -> Duration + Send + Sync>,
    pub(super) choose_server: Option<ServerCallback>,
}

/// Which of the options for TLS have been set.
#[derive(Clone, Copy, Default)]
pub(super) struct Tls {
    pub(super) is_asked_for: bool,
    pub(super) is_optional: bool,
    pub(super) has_own_config: bool,
    pub(super) names_the_server: bool,
    pub(super) verifies_by_ip: bool,
}

/// Writes methods that pass their arguments on to async-nats's method of the same name, and set the
/// flags of [`Tls`] that follow the arrow.
macro_rules! pass_on {
    ($($method:ident($($argument:ident: $ty:ty),*) $(=> $($flag:ident),+)?;)*) => {$(
        #[doc = concat!("As [`async_nats::ConnectOptions::", stringify!($method), "`].")]
        pub fn $method(mut self, $($argument: $ty),*) -> Self {
            self.client = self.client.$method($($argument),*);
            $($(self.tls.$flag = true;)+)?
            self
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
        let doubling = |attempts: usize| match attempts {
            0 | 1 => Duration::ZERO,
            _ => Duration::from_millis(1 << (attempts - 1).min(10)).min(LONGEST_DELAY),
        };
        Self {
            client,
            tls: Tls::default(),
            user: 0,
            credentials_file: None,
            event_callback: None,
            retries_at_start: false,
            keeps_order: false,
            max_reconnects: None,
            reconnect_delay: Arc::new(doubling),
            choose_server: None,
        }
    }

    pass_on! {
        add_root_certificates(path: PathBuf) => is_asked_for;
        add_client_certificate(certificate: PathBuf, key: PathBuf) => is_asked_for;
        tls_first() => is_asked_for;
        tls_optional() => is_optional;
        tls_client_config(config: rustls::ClientConfig) => is_asked_for, has_own_config;
        tls_server_name(name: impl ToString) => is_asked_for, names_the_server;
        verify_discovered_servers_by_ip() => is_asked_for, verifies_by_ip;
        name(name: impl ToString);
        custom_inbox_prefix(prefix: impl ToString);
        no_echo();
        ping_interval(interval: Duration);
        connection_timeout(timeout: Duration);
        ignore_discovered_servers();
        local_address(address: SocketAddr);
        read_buffer_capacity(bytes: u16);
        client_capacity(commands: usize);
        subscription_capacity(messages: usize);
        skip_subject_validation(skip: bool);
    }

    /// As [`async_nats::ConnectOptions::require_tls`].
    pub fn require_tls(mut self, is_required: bool) -> Self {
        self.tls.is_asked_for |= is_required;
        Self { client: self.client.require_tls(is_required), ..self }
    }

    /// As [`async_nats::ConnectOptions::token`].
    pub fn token(self, token: String) -> Self {
        Self { user: hash_of(&token), client: self.client.token(token), ..self }
    }

    /// As [`async_nats::ConnectOptions::user_and_password`].
    pub fn user_and_password(self, user: String, password: String) -> Self {
        Self { user: hash_of(&user), client: self.client.user_and_password(user, password), ..self }
    }

    /// As [`async_nats::ConnectOptions::nkey`].
    pub fn nkey(self, seed: String) -> Self {
        Self { user: hash_of(&seed), client: self.client.nkey(seed), ..self }
    }

    /// Gives up after this many attempts in a row to reconnect. `None` or 0 is never, the default.
    pub fn max_reconnects(self, count: impl Into<Option<usize>>) -> Self {
        Self { max_reconnects: count.into().filter(|&count| count > 0), ..self }
    }

    /// Has `callback` choose the delay before each attempt to reconnect, given its number from 1.
    pub fn reconnect_delay_callback(
        self,
        callback: impl Fn(usize) -> Duration + Send + Sync + 'static,
    ) -> Self {
        Self { reconnect_delay: Arc::new(callback), ..self }
    }

    /// Tries the servers in the order of the list, and not at random.
    pub fn retain_servers_order(self) -> Self {
        Self { keeps_order: true, ..self }
    }

    /// Has `callback` called with each event of the connection, in order, on your runtime. A move
    /// to another server is `LameDuckMode` and then `Connected`. `Closed` comes once, at the end.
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

    /// As [`async_nats::ConnectOptions::reconnect_to_server_callback`].
    pub fn reconnect_to_server_callback<Fut>(
        self,
        callback: impl Fn(Vec<Server>, ServerInfo) -> Fut + Send + Sync + 'static,
    ) -> Self
    where
        Fut: Future<Output = Option<ReconnectToServer>> + Send + Sync + 'static,
    {
        let choose: ServerCallback = Arc::new(move |pool, last| Box::pin(callback(pool, last)));
        Self { choose_server: Some(choose), ..self }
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
        let (user, client) = (hash_of(&jwt), self.client.jwt(jwt, sign));
        Self { client, user, credentials_file: None, ..self }
    }

    /// Logs in with the text of a `.creds` file.
    ///
    /// # Errors
    ///
    /// If it has no JWT or no seed.
    pub fn credentials(self, text: &str) -> io::Result<Self> {
        let client = self.client.credentials(text)?;
        Ok(Self { client, user: hash_of(text), credentials_file: None, ..self })
    }

    /// Logs in with a `.creds` file, which is read again for each new connection.
    ///
    /// # Errors
    ///
    /// If it cannot be read, or has no JWT or no seed.
    pub async fn credentials_file(self, path: impl AsRef<Path>) -> io::Result<Self> {
        let path = std::path::absolute(path)?;
        let client = self.client.credentials_file(&path).await?;
        Ok(Self { client, user: hash_of(&path), credentials_file: Some(path), ..self })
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
