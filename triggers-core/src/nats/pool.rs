//! The servers that we may connect to: those that are listed, and those that they have told us of.
//! It outlives each connection, so a move can be repeated for ever.

use std::hash::{BuildHasher, RandomState};
use std::net::IpAddr;

use async_nats::{Server, ServerAddr};

use super::servers::{Listed, Login};

/// A server, and how to connect to it.
#[derive(Clone)]
pub(super) struct Target {
    pub(super) server: Server,
    pub(super) login: Login,
    /// The name that its certificate must be for, if that is not its own host.
    pub(super) tls_name: Option<String>,
}

impl Target {
    fn is_at(&self, address: &ServerAddr) -> bool {
        (self.server.addr.host(), self.server.addr.port()) == (address.host(), address.port())
    }
}

pub(super) struct Pool(Vec<Target>);

impl Pool {
    pub(super) fn new(listed: Vec<Listed>) -> Self {
        let target = |Listed { address, login }| Target {
            server: Server {
                addr: address,
                failed_attempts: 0,
                did_connect: false,
                is_discovered: false,
                last_error: None,
            },
            login,
            tls_name: None,
        };
        Self(listed.into_iter().map(target).collect())
    }

    /// The listed servers in their order, and then those that were discovered.
    pub(super) fn in_order(&self) -> Vec<Target> {
        self.0.clone()
    }

    /// The servers that are most likely to answer come first, and `left` comes last. Equals are
    /// shuffled to spread the clients, except that different logins keep their order.
    pub(super) fn shuffled(&self, left: Option<&Target>) -> Vec<Target> {
        let (mut targets, random) = (self.in_order(), RandomState::new());
        targets.sort_by_cached_key(|target| {
            let is_left = left.is_some_and(|left| target.is_at(&left.server.addr));
            let login = self.0.iter().position(|other| other.login == target.login);
            (is_left, target.server.failed_attempts, login, random.hash_one(&target.server.addr))
        });
        targets
    }

    /// Takes what `from` says of its cluster in place of what was discovered before.
    pub(super) fn learn(&mut self, from: &Target, discovered: Vec<Server>, verifies_by_ip: bool) {
        if discovered.is_empty() {
            return;
        }
        self.0.retain(|known| {
            let is_named = discovered.iter().any(|server| known.is_at(&server.addr));
            !known.server.is_discovered || is_named || known.is_at(&from.server.addr)
        });
        for server in discovered {
            if self.0.iter().any(|known| known.is_at(&server.addr)) {
                continue;
            }
            // A cluster lists its servers by IP address, and their certificates are for the name in
            // the URL. async-nats gives `tls://` to each server that it was told of over TLS.
            let is_by_ip = server.addr.host().parse::<IpAddr>().is_ok();
            let name = from.tls_name.as_deref().unwrap_or(from.server.addr.host());
            let inherits_name = server.addr.tls_required() && is_by_ip && !verifies_by_ip;
            let tls_name = inherits_name.then(|| name.to_owned());
            self.0.push(Target { server, login: from.login.clone(), tls_name });
        }
    }

    /// Notes how an attempt ended.
    pub(super) fn record(&mut self, target: &Target, error: Option<String>) {
        let mut known = self.0.iter_mut().filter(|known| known.login == target.login);
        if let Some(Target { server, .. }) = known.find(|known| known.is_at(&target.server.addr)) {
            server.did_connect |= error.is_none();
            server.failed_attempts = if error.is_some() { server.failed_attempts + 1 } else { 0 };
            server.last_error = error;
        }
    }
}
