//! Makes one attempt to connect to one server, with fresh credentials and the same rules for TLS.

use std::panic::AssertUnwindSafe;
use std::path::PathBuf;
use std::sync::Mutex;

use async_nats::{ConnectError, ConnectErrorKind};
use futures_util::FutureExt;
use rustls::crypto::CryptoProvider;

use super::events::Events;
use super::link::Link;
use super::options::{ConnectOptions, Tls};
use super::pool::Target;
use super::servers::Login;
use crate::nats::contain::lock;

pub(super) struct Dialer {
    /// With the credentials that were read last.
    options: Mutex<async_nats::ConnectOptions>,
    credentials_file: Option<PathBuf>,
    tls: Tls,
}

impl Dialer {
    pub(super) fn new(options: &ConnectOptions) -> Self {
        Self {
            options: Mutex::new(options.client.clone()),
            credentials_file: options.credentials_file.clone(),
            tls: options.tls,
        }
    }

    pub(super) async fn dial(
        &self,
        target: &Target,
        events: &Events,
    ) -> Result<Link, ConnectError> {
        self.read_credentials(events).await;
        let attempt = AssertUnwindSafe(self.open(target, events)).catch_unwind().await;
        attempt.unwrap_or_else(|_| {
            let why = "a callback or the log's subscriber panicked";
            Err(ConnectError::with_source(ConnectErrorKind::Io, why))
        })
    }

    /// A file that is gone or half written leaves the last good credentials in use.
    async fn read_credentials(&self, events: &Events) {
        let Some(path) = &self.credentials_file else { return };
        let options = lock(&self.options).clone();
        match options.credentials_file(path).await {
            Ok(options) => *lock(&self.options) = options,
            Err(error) => events.log.write(move || {
                tracing::warn!("using the NATS credentials that were read before: {error}");
            }),
        }
    }

    /// rustls panics if a program has two providers compiled in and has chosen neither, so we
    /// choose for it. But a process chooses once, so we wait until a server proves to need TLS.
    async fn open(&self, target: &Target, events: &Events) -> Result<Link, ConnectError> {
        let options = self.options_for(target);
        if CryptoProvider::get_default().is_none() && !self.tls.has_own_config {
            if !self.tls.is_asked_for && !target.server.addr.tls_required() {
                // If the server asks for TLS, this fails at the missing file, before rustls runs.
                let plain = options.clone().tls_optional().add_root_certificates(PathBuf::new());
                match Link::open(target, plain, events).await {
                    Err(error) if error.kind() == ConnectErrorKind::Tls => {}
                    result => return result,
                }
            }
            #[allow(deprecated, reason = "its successor, aws-lc-rs, is for a program to opt into")]
            let _already_chosen = rustls::crypto::ring::default_provider().install_default();
        }
        Link::open(target, options, events).await
    }

    fn options_for(&self, target: &Target) -> async_nats::ConnectOptions {
        let mut options = lock(&self.options).clone();
        if let Some(name) = &target.tls_name
            && !self.tls.names_the_server
        {
            options = options.tls_server_name(name);
        }
        match target.login.clone() {
            Login::FromOptions => options,
            Login::Token(token) => options.token(token),
            Login::User { name, password } => options.user_and_password(name, password),
        }
    }
}
