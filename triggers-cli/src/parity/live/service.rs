//! A service under test, and the requests that are sent to it.

use std::fmt;
use std::time::Duration;

use anyhow::{Context, Result};
use async_nats::{Client, Request, RequestErrorKind};
use serde_json::{Value, json};
use triggers_core::nats::subject;

use super::lookups::{self, Lookup};
use super::reply::{Absence, Kind, Reply};

/// How long a reply that is due at once may take on a busy machine.
pub const PATIENCE: Duration = Duration::from_secs(4);

pub const NO_PARAMS: &str = r#"{"params":{}}"#;

pub struct Service<'a> {
    pub client: &'a Client,
    pub name: &'a str,
    absence: Absence,
}

pub enum Response {
    Reply(Kind, Reply),
    Silence,
    NoResponder,
}

impl<'a> Service<'a> {
    /// Learns how the service spells an absence, since its errors are told by that.
    pub async fn meet(client: &'a Client, name: &'a str) -> Result<Self> {
        let mut service = Self { client, name, absence: Absence::default() };
        let ask = || service.send(lookups::ABSENT, NO_PARAMS, PATIENCE);
        if let (Response::Reply(_, first), Response::Reply(_, second)) =
            tokio::try_join!(ask(), ask())?
        {
            service.absence = Absence::learn(&first, &second);
        }
        Ok(service)
    }

    pub async fn call(&self, lookup: Lookup, params: Value) -> Result<Response> {
        self.send(lookup, &json!({ "params": params }).to_string(), PATIENCE).await
    }

    pub async fn send(&self, lookup: Lookup, body: &str, patience: Duration) -> Result<Response> {
        let request = Request::new().payload(body.to_owned().into()).timeout(Some(patience));
        match self.client.send_request(subject(self.name, lookup.name), request).await {
            Ok(message) => {
                let reply = Reply::new(message);
                Ok(Response::Reply(reply.kind(&self.absence), reply))
            }
            Err(error) if error.kind() == RequestErrorKind::TimedOut => Ok(Response::Silence),
            Err(error) if error.kind() == RequestErrorKind::NoResponders => {
                Ok(Response::NoResponder)
            }
            Err(error) => Err(error).with_context(|| format!("cannot call {}", lookup.name)),
        }
    }
}

impl fmt::Display for Response {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Reply(_, reply) => reply.fmt(f),
            Self::Silence => f.write_str("no reply"),
            Self::NoResponder => f.write_str("no responder"),
        }
    }
}
