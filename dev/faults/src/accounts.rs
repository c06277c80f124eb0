//! Who may log in, and with what rights. Each user reads its login from a file.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use async_nats::{Auth, AuthError};
use nkeys::KeyPair;
use serde_json::{Value, json};
use testkit::jwt;
use triggers_core::nats::ConnectOptions;

/// The two fail in different ways. A server takes a right from a password's user while it stays
/// connected, but must revoke and disconnect a token's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scheme {
    Password,
    Jwt,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum User {
    Replica(usize),
    Caller(usize),
    /// The test's own connections.
    Witness,
    /// Its old login is tried, to learn whether a node has read its new configuration.
    Canary,
}

#[derive(Clone, Copy)]
pub enum Rights {
    All,
    NoSubscribing,
    NoPublishing,
}

pub struct Accounts {
    scheme: Scheme,
    folder: PathBuf,
    operator: KeyPair,
    operators_token: String,
    account: KeyPair,
    /// In the password scheme, the public key serves as the password.
    users: BTreeMap<User, (KeyPair, Rights)>,
    revoked: BTreeMap<String, u64>,
}

impl Accounts {
    pub fn new(scheme: Scheme, folder: &Path, users: impl Iterator<Item = User>) -> Self {
        let operator = KeyPair::new_operator();
        let mut accounts = Self {
            scheme,
            folder: folder.to_owned(),
            operators_token: jwt::issue(&operator, &operator, "operator", json!({})),
            operator,
            account: KeyPair::new_account(),
            users: BTreeMap::new(),
            revoked: BTreeMap::new(),
        };
        users.for_each(|user| accounts.replace(user, Rights::All));
        accounts
    }

    pub fn login_file(&self, user: User) -> PathBuf {
        let extension = if self.scheme == Scheme::Jwt { "creds" } else { "password" };
        self.folder.join(format!("{user:?}.{extension}"))
    }

    pub fn rotate(&mut self, user: User) {
        self.replace(user, self.users[&user].1);
    }

    pub fn grant(&mut self, user: User, rights: Rights) {
        match self.scheme {
            Scheme::Password => self.users.get_mut(&user).expect("the user exists").1 = rights,
            Scheme::Jwt => self.replace(user, rights),
        }
    }

    fn replace(&mut self, user: User, rights: Rights) {
        let key = KeyPair::new_user();
        let login = match self.scheme {
            Scheme::Password => format!("{user:?}\n{}", key.public_key()),
            Scheme::Jwt => {
                let (publish, subscribe) = rights.permissions();
                let claims = json!({
                    "pub": publish, "sub": subscribe, "subs": -1, "data": -1, "payload": -1,
                });
                jwt::credentials(&jwt::issue(&self.account, &key, "user", claims), &key)
            }
        };
        // Nobody reads half a file.
        let draft = self.folder.join("draft");
        fs::write(&draft, login).and_then(|()| fs::rename(&draft, self.login_file(user))).unwrap();
        if let Some((old, _)) = self.users.insert(user, (key, rights)) {
            self.revoked.insert(old.public_key(), jwt::now() + 1);
        }
    }

    /// This part of a server's configuration.
    pub fn config(&self) -> String {
        if self.scheme == Scheme::Password {
            let entry = |(user, (key, rights)): (&User, &(KeyPair, Rights))| {
                let (publish, subscribe) = rights.permissions();
                let permissions = json!({"publish": publish, "subscribe": subscribe});
                let (user, password) = (format!("{user:?}"), key.public_key());
                json!({"user": user, "password": password, "permissions": permissions})
            };
            let users: Value = self.users.iter().map(entry).collect();
            return format!("authorization {{ users: {users} }}");
        }
        let limits = json!({"subs": -1, "data": -1, "payload": -1, "conn": -1});
        let claims = json!({"limits": limits, "revocations": self.revoked});
        let token = jwt::issue(&self.operator, &self.account, "account", claims);
        let (operator, account) = (&self.operators_token, self.account.public_key());
        format!(
            "operator: {operator}\nresolver: MEMORY\nresolver_preload: {{ {account}: {token} }}"
        )
    }
}

impl Rights {
    /// For publishing, and for subscribing.
    fn permissions(self) -> (Value, Value) {
        let all = || json!({"allow": [">"]});
        match self {
            Self::All => (all(), all()),
            Self::NoSubscribing => (all(), json!({"allow": ["_INBOX.>"]})),
            Self::NoPublishing => (json!({"deny": [">"]}), all()),
        }
    }
}

/// Options that log in with whatever `file` holds at the time.
pub async fn options(file: &Path) -> Result<ConnectOptions> {
    if is_jwt(file) {
        return Ok(ConnectOptions::with_credentials_file(file).await?);
    }
    let file = file.to_owned();
    Ok(ConnectOptions::with_auth_callback(move |_nonce| {
        let auth = read_password(&file).map(|(user, password)| {
            let mut auth = Auth::new();
            (auth.username, auth.password) = (Some(user), Some(password));
            auth
        });
        std::future::ready(auth.map_err(AuthError::new))
    }))
}

/// Options for async-nats alone, with what `file` holds now.
pub fn plain_options(file: &Path) -> Result<async_nats::ConnectOptions> {
    let options = async_nats::ConnectOptions::new().ignore_discovered_servers().max_reconnects(1);
    if is_jwt(file) {
        return Ok(options.credentials(&fs::read_to_string(file)?)?);
    }
    let (user, password) = read_password(file)?;
    Ok(options.user_and_password(user, password))
}

fn is_jwt(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension == "creds")
}

fn read_password(file: &Path) -> Result<(String, String)> {
    let text = fs::read_to_string(file)?;
    let (user, password) = text.split_once('\n').expect("the file has two lines");
    Ok((user.to_owned(), password.to_owned()))
}
