//! The lookup node, for a flow engine to embed: it evaluates the params, makes one request, checks
//! the reply and merges it. No failure of a lookup is an `Err`, since a host might retry that and
//! stall ingest; a failure is the `failed` port.

mod breaker;
mod limits;
mod meters;
mod node;
mod outcome;
mod pins;
mod transport;

use std::fmt;
use std::sync::Arc;

pub use limits::{Attempt, Limits, LimitsError};
pub use node::{Node, NodeSpec};
pub use outcome::{Degraded, NodeEvent, Outcome, Port};
pub use pins::Pins;

use self::transport::{Inbox, Transport};
pub use crate::binding::{Binding, Record};
use crate::manifest::BuildError;
use crate::nats::{ConnectError, ConnectOptions};

/// A connection and the limits on its calls. Cloning it is cheap.
#[derive(Clone)]
pub struct Engine {
    transport: Arc<Transport>,
    limits: Limits,
}

impl Engine {
    /// Connects to NATS: one URL, or several with commas between. Every engine made this
    /// way shares the process's breakers.
    ///
    /// # Errors
    ///
    /// If no server can be reached, or the server denies the subscription for replies.
    pub async fn connect(
        servers: impl AsRef<str>,
        options: ConnectOptions,
        limits: Limits,
    ) -> Result<Self, ConnectError> {
        let inbox = Inbox::open(servers.as_ref(), options).await?;
        Ok(Self { transport: Arc::new(Transport::Nats(inbox)), limits })
    }

    #[cfg(feature = "service")]
    pub(crate) fn local(
        limits: Limits,
        answer: impl Fn(&str, &str, Vec<u8>) -> Option<transport::LocalReply> + Send + Sync + 'static,
    ) -> Self {
        Self { transport: Arc::new(Transport::Local(Box::new(answer), Default::default())), limits }
    }

    /// Builds a node. It takes its metrics' handles now, so install the recorder first.
    ///
    /// # Errors
    ///
    /// With every problem at once. A flow that passed its release check has none.
    pub fn node(&self, spec: NodeSpec<'_>) -> Result<Node, BuildError> {
        Node::new(spec, Arc::clone(&self.transport), self.limits)
    }

    /// Starts one walk of a flow, with a whole budget for its lookups.
    pub fn attempt(&self) -> Attempt {
        self.limits.attempt()
    }

    /// How many calls are waiting for a reply over NATS.
    pub fn pending(&self) -> usize {
        self.transport.pending()
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Engine").field("limits", &self.limits).finish_non_exhaustive()
    }
}
