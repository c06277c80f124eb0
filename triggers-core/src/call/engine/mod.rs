//! The lookup node, for a flow engine to embed. Make an [`Engine`], build each [`Node`] once with
//! [`Engine::flow_node`], and call [`Node::run`] for each record.
//!
//! A run evaluates the params, makes one request, checks the reply and merges it. No failure of a
//! lookup is an `Err`, since a host might retry that and stall ingest; it is the `failed` port.

mod attempt;
mod binding;
mod build;
mod node;
mod outcome;
mod pins;

pub use attempt::Attempt;
pub use binding::{Binding, Record};
pub use build::NodeSpec;
pub use node::Node;
pub use outcome::{Degraded, NodeEvent, Outcome, Port};
pub use pins::Pins;

use crate::call::client::{Client, Request};
pub use crate::call::client::{Limits, LimitsError};
use crate::call::flow::Analysis;
use crate::declare::manifest::BuildError;
pub use crate::declare::wire::envelope::read_reply;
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
        Ok(Self { client: Client::connect(servers, options, limits.within_budget()).await? })
    }

    /// Has `hook` add lanes and headers to each request, as [`Client::on_request`] does. It applies
    /// to the nodes that are built from the engine that this returns.
    #[must_use]
    pub fn on_request(self, hook: impl Fn(&mut Request<'_>) + Send + Sync + 'static) -> Self {
        Self { client: self.client.on_request(hook) }
    }

    /// Builds the lookup node with this id from a flow, with its bindings and its fields' types.
    ///
    /// # Errors
    ///
    /// If the flow has no such lookup node, or does not pass its release check.
    pub fn flow_node(&self, flow: &Analysis<'_>, id: &str) -> Result<Node, BuildError> {
        build::from_flow(flow, id, &self.client)
    }

    /// Builds a node from its parts, for a host that keeps flows in a form of its own.
    ///
    /// # Errors
    ///
    /// With every problem at once.
    pub fn node(&self, spec: NodeSpec<'_>) -> Result<Node, BuildError> {
        build::from_spec(spec, &self.client)
    }

    /// Starts one walk of a flow, with a whole budget for its lookups.
    pub fn attempt(&self) -> Attempt {
        Attempt::new(self.client.targets.limits.attempt_budget())
    }

    /// How many calls are waiting for a reply over NATS.
    pub fn pending(&self) -> usize {
        self.client.pending()
    }
}
