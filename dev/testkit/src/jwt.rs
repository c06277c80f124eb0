//! Issues the tokens that a server in operator mode asks for.

use std::time::{SystemTime, UNIX_EPOCH};

use data_encoding::BASE64URL_NOPAD;
use nkeys::KeyPair;
use serde_json::{Value, json};

/// `claims` is what NATS keeps under its own key, such as a user's permissions.
pub fn issue(issuer: &KeyPair, subject: &KeyPair, kind: &str, mut claims: Value) -> String {
    claims["type"] = kind.into();
    claims["version"] = 2.into();
    let (iss, sub) = (issuer.public_key(), subject.public_key());
    let parts = [
        json!({"typ": "JWT", "alg": "ed25519-nkey"}),
        json!({"iss": iss, "sub": sub, "name": kind, "iat": now(), "nats": claims}),
    ];
    let signed = parts.map(|part| BASE64URL_NOPAD.encode(part.to_string().as_bytes())).join(".");
    let signature = issuer.sign(signed.as_bytes()).expect("the pair has its private key");
    format!("{signed}.{}", BASE64URL_NOPAD.encode(&signature))
}

/// The text of a `.creds` file.
pub fn credentials(token: &str, user: &KeyPair) -> String {
    let block = |name, text| format!("-----BEGIN {name}-----\n{text}\n------END {name}------\n");
    let seed = user.seed().expect("the pair has its private key");
    block("NATS USER JWT", token) + &block("USER NKEY SEED", &seed)
}

pub fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).expect("it is after 1970").as_secs()
}
