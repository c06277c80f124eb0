//! Reads a list of NATS URLs.

use async_nats::ServerAddr;
use percent_encoding::percent_decode_str;

use super::error::{ConnectError, ConnectErrorKind};

/// Servers that take the same login. The client has one login for all its servers, so it is given
/// one group at a time.
pub(super) struct Group {
    /// With no credentials in them, since the client would ignore those, and log them.
    pub(super) addresses: Vec<ServerAddr>,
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
pub(super) fn parse(servers: &str) -> Result<Vec<Group>, ConnectError> {
    let mut groups = Vec::<Group>::new();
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
        match groups.iter_mut().find(|group| group.login == login) {
            Some(group) => group.addresses.push(address),
            None => groups.push(Group { addresses: vec![address], login }),
        }
    }
    Ok(groups)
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
