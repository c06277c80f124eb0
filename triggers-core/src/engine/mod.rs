//! The lookup node, for a flow engine to embed: it evaluates the params, makes one request, checks
//! the reply and merges it. No failure of a lookup is an `Err`, since a host might retry that and
//! stall ingest; a failure is the `failed` port.

mod attempt;
mod node;
mod outcome;
mod pins;

pub use attempt::Attempt;
pub use node::{Node, NodeSpec};
pub use outcome::{Degraded, NodeEvent, Outcome, Port};
pub use pins::Pins;

pub use crate::binding::{Binding, Record};
use crate::client::Client;
pub use crate::client::{Limits, LimitsError};
use crate::manifest::BuildError;
use crate::nats::{ConnectError, ConnectOptions};

/// A connection and the limits on its calls. Cloning it is cheap.
#[derive(Clone, Debug)]
pub struct Engine {
    pub(crate) client: Client,
}

impl Engine {
    /// Connects to NATS, as [`Client::connect`] does.
    ///
    /// # Errors
    ///
    /// If no server can be reached, or the server denies the subscription for replies.
    pub async fn connect(
        servers: impl AsRef<str>,
        options: ConnectOptions,
        limits: Limits,
    ) -> Result<Self, ConnectError> {
        Ok(Self { client: Client::connect(servers, options, limits).await? })
    }

    /// Builds a node. It takes its metrics' handles now, so install the recorder first.
    ///
    /// # Errors
    ///
    /// With every problem at once. A flow that passed its release check has none.
    pub fn node(&self, spec: NodeSpec<'_>) -> Result<Node, BuildError> {
        Node::new(spec, &self.client)
    }

    /// Starts one walk of a flow, with a whole budget for its lookups.
    pub fn attempt(&self) -> Attempt {
        Attempt::new(self.client.limits.attempt_budget())
    }

    /// How many calls are waiting for a reply over NATS.
    pub fn pending(&self) -> usize {
        self.client.pending()
    }
}
