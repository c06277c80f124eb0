//! Opens a connection, and another when that one will no longer do.

use std::net::IpAddr;
use std::time::Duration;

use async_nats::{Event, ServerAddr};
use tokio::sync::mpsc;
use tokio::time::sleep;

use super::error::{ConnectError, ConnectErrorKind};
use super::link::Link;
use super::options::{ConnectOptions, EventCallback};
use super::servers::{self, Group, Login};

const RETRY_PAUSE: Duration = Duration::from_millis(500);

/// Events that may wait for a slow callback. The client itself keeps as many, and drops the rest.
const QUEUED_EVENTS: usize = 128;

pub(crate) struct Connector {
    groups: Vec<Group>,
    options: ConnectOptions,
    /// Leads to the program's own event callback.
    events: Option<mpsc::Sender<Event>>,
}

impl Connector {
    /// Call this on the program's runtime, where its event callback will then run.
    pub(crate) fn new(servers: &str, mut options: ConnectOptions) -> Result<Self, ConnectError> {
        let groups = servers::parse(servers)?;

        // rustls panics if a program has two providers compiled in and has chosen neither.
        #[allow(deprecated, reason = "its successor, aws-lc-rs, is for a program to opt into")]
        let _already_chosen = rustls::crypto::ring::default_provider().install_default();

        if groups.len() > 1 {
            // A server that one group discovers could be another's, and must not get this login.
            options = options.ignore_discovered_servers();
            // In one list, the client would require TLS of all servers if one URL asked for it.
            if groups.iter().flat_map(|group| &group.addresses).any(ServerAddr::tls_required) {
                options = options.require_tls(true);
            }
        }
        let events = options.event_callback.take().map(forward_to);
        Ok(Self { groups, options, events })
    }

    /// Opens the first connection.
    pub(crate) async fn open(&self) -> Result<Link, ConnectError> {
        loop {
            match self.open_listed().await {
                Err(error)
                    if self.options.retries_at_start
                        && error.kind() == ConnectErrorKind::Unreachable =>
                {
                    sleep(RETRY_PAUSE).await;
                }
                result => return result,
            }
        }
    }

    /// Waits until `old` needs replacing, and returns a new connection once one can be had. Until
    /// then, `old` goes on as well as it can.
    pub(crate) async fn successor(&self, old: &Link) -> Link {
        loop {
            let health = old.wait_for(|health| old.needs_replacing(health)).await;
            // A refused subscription is likely to be refused again at once.
            if health.refusal.is_some() {
                sleep(RETRY_PAUSE).await;
            }
            if let Ok(link) = self.open_listed().await {
                return link;
            }
            if health.is_lame_duck
                && let Some(link) = self.open_discovered(old).await
            {
                return link;
            }
            sleep(RETRY_PAUSE).await;
        }
    }

    /// A server in lame-duck mode takes no new connections, so this never returns to it.
    async fn open_listed(&self) -> Result<Link, ConnectError> {
        let mut failure = None::<ConnectError>;
        for Group { addresses, login } in &self.groups {
            let options = self.logging_in(login);
            match Link::open(addresses, options, self.groups.len() > 1, self.events.clone()).await {
                Ok(link) => return Ok(link),
                // A server that refused us says more than one that did not answer.
                Err(_)
                    if failure
                        .as_ref()
                        .is_some_and(|it| it.kind() != ConnectErrorKind::Unreachable) => {}
                Err(error) => failure = Some(error),
            }
        }
        Err(failure.expect("a list of URLs has at least one"))
    }

    /// Tries the other servers of the cluster, which `old` has been told of.
    async fn open_discovered(&self, old: &Link) -> Option<Link> {
        let [group] = &self.groups[..] else { return None };
        let pool = old.client.server_pool().await.ok()?;
        let discovered = pool.into_iter().filter(|server| server.is_discovered);
        let addresses: Vec<_> = discovered.map(|server| server.addr).collect();

        let mut options = self.logging_in(&group.login);
        // A cluster lists its servers by IP address, and their certificates are for the host name
        // in the URL. The client verifies servers that it discovers itself in the same way.
        let host = group.addresses[0].host();
        let is_by_address = |address: &ServerAddr| address.host().parse::<IpAddr>().is_ok();
        if !self.options.names_the_tls_server
            && addresses.iter().all(|address| address.tls_required() && is_by_address(address))
        {
            options = options.tls_server_name(host);
        }
        if addresses.is_empty() {
            return None;
        }
        Link::open(&addresses, options, true, self.events.clone()).await.ok()
    }

    fn logging_in(&self, login: &Login) -> async_nats::ConnectOptions {
        let options = self.options.client.clone();
        match login.clone() {
            Login::FromOptions => options,
            Login::Token(token) => options.token(token),
            Login::User { name, password } => options.user_and_password(name, password),
        }
    }
}

/// The callback gets a task of its own, so that a slow one does not keep events from us.
fn forward_to(callback: EventCallback) -> mpsc::Sender<Event> {
    let (sender, mut events) = mpsc::channel(QUEUED_EVENTS);
    tokio::spawn(async move {
        while let Some(event) = events.recv().await {
            callback(event).await;
        }
    });
    sender
}
