//! Reads a list of NATS URLs.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use async_nats::ServerAddr;
use percent_encoding::percent_decode_str;

use super::error::{ConnectError, ConnectErrorKind};

/// One URL of the list.
pub(super) struct Listed {
    /// With no credentials in it, since async-nats would ignore those, and log them.
    pub(super) address: ServerAddr,
    pub(super) login: Login,
}

#[derive(Clone, PartialEq)]
pub(super) enum Login {
    /// Whatever the options say.
    FromOptions,
    Token(String),
    User {
        name: String,
        password: String,
    },
}

/// `servers` is one URL, or several with commas between.
pub(super) fn parse(servers: &str) -> Result<Vec<Listed>, ConnectError> {
    let mut listed = Vec::new();
    for (number, url) in (1..).zip(servers.split(',')) {
        let invalid = |why| {
            ConnectError::new(ConnectErrorKind::InvalidUrl, format!("NATS URL {number} {why}"))
        };
        let (address, login) = split_login(url.trim()).ok_or_else(|| {
            invalid(
                "is malformed (it is not shown, as it may hold a password); write \
                 `nats://[user:password@]host:port`, and percent-encode any `/`, `#`, `?` or `,` \
                 in a password",
            )
        })?;
        if address.is_websocket() {
            return Err(invalid(
                "is `ws://` or `wss://`, and WebSocket is not supported; use the server's \
                 `nats://` or `tls://` port",
            ));
        }
        listed.push(Listed { address, login });
    }
    Ok(listed)
}

/// A hash of the servers, in any order, and of who logs in to each. `user` stands for the options'.
pub(super) fn fingerprint(listed: &[Listed], user: u64) -> u64 {
    let entries = listed.iter().map(|Listed { address, login }| {
        let user = match login {
            Login::FromOptions => user,
            Login::Token(name) | Login::User { name, .. } => hash_of(name),
        };
        (address.host(), address.port(), user)
    });
    hash_of(BTreeSet::from_iter(entries))
}

pub(super) fn hash_of(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
}

fn split_login(url: &str) -> Option<(ServerAddr, Login)> {
    let mut url = url.parse::<ServerAddr>().ok()?.into_inner();
    let decode = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let login = match (url.username(), url.password()) {
        ("", None) => Login::FromOptions,
        (token, None) => Login::Token(decode(token)),
        (name, Some(password)) => Login::User { name: decode(name), password: decode(password) },
    };
    url.set_username("").and(url.set_password(None)).ok()?;
    // An `@` that is left over means that part of a password was read as the host.
    if url.as_str().contains('@') {
        return None;
    }
    Some((ServerAddr::from_url(url).ok()?, login))
}
