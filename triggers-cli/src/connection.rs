//! How the commands that use NATS reach it.

use std::path::PathBuf;

use anyhow::{Context, Result};
use triggers_core::nats::ConnectOptions;

#[derive(clap::Args)]
pub struct Connection {
    /// The server, or several with commas between; a URL may hold `user:password@`
    #[arg(
        long = "nats",
        value_name = "URL",
        env = "NATS_URL",
        hide_env_values = true,
        default_value = "nats://127.0.0.1:4222"
    )]
    pub servers: String,
    /// A NATS credentials file
    #[arg(long, value_name = "FILE", env = "NATS_CREDS")]
    creds: Option<PathBuf>,
    /// Require TLS, and trust this certificate authority
    #[arg(long, value_name = "FILE", env = "NATS_CA")]
    tls_ca: Option<PathBuf>,
    /// Require TLS, and show this client certificate
    #[arg(long, value_name = "FILE", env = "NATS_CERT", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// The client certificate's private key
    #[arg(long, value_name = "FILE", env = "NATS_KEY", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
    /// What the subjects of replies start with, for a user that may not subscribe to `_INBOX`
    #[arg(long, value_name = "PREFIX", env = "NATS_INBOX_PREFIX")]
    inbox_prefix: Option<String>,
}

impl Connection {
    pub async fn options(&self) -> Result<ConnectOptions> {
        let mut options = ConnectOptions::new();
        if let Some(path) = &self.creds {
            options = options
                .credentials_file(path)
                .await
                .with_context(|| format!("cannot read credentials from {}", path.display()))?;
        }
        if let Some(path) = &self.tls_ca {
            options = options.add_root_certificates(path.clone()).require_tls(true);
        }
        if let (Some(certificate), Some(key)) = (&self.tls_cert, &self.tls_key) {
            options = options.add_client_certificate(certificate.clone(), key.clone());
            options = options.require_tls(true);
        }
        if let Some(prefix) = &self.inbox_prefix {
            options = options.custom_inbox_prefix(prefix);
        }
        Ok(options)
    }
}

pub fn block_on<T>(job: impl Future<Output = Result<T>>) -> Result<T> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(job)
}
