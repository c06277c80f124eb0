//! [`Client::connect`], and then [`Client::call`] a lookup. A call has the contract's timeout,
//! breaker and metrics, which [`Limits`] sets. In a test, use `Client::in_process`.

mod breaker;
mod breakers;
mod calls;
pub(crate) mod hooks;
mod inbox;
mod limits;
mod line;
pub(crate) mod message;
pub(crate) mod meters;
pub(crate) mod target;
mod targets;
mod transport;
mod watchdog;

use std::fmt;
use std::sync::Arc;

use futures_util::future::BoxFuture;
pub use hooks::Request;
pub use limits::{Limits, LimitsError};

use self::hooks::Hooks;
use self::inbox::Inbox;
use self::meters::Label;
use self::target::{Called, Wait};
use self::targets::Targets;
use self::transport::Transport;
use crate::declare::call_error::CallError;
use crate::declare::lookup::LookupName;
use crate::declare::record::{CallableParams, CallableResult};
use crate::nats::{ConnectError, ConnectOptions, Connector};

/// The target of our spans and logs. Users filter by this module's public path.
const LOG: &str = "triggers_core::client";

/// A connection, and the limits on its calls. Cloning it is cheap.
///
/// ```no_run
/// use triggers_core::client::Limits;
/// use triggers_core::nats::ConnectOptions;
/// use triggers_core::{Client, Lookup, LookupParams, LookupResult};
///
/// #[derive(LookupParams)]
/// #[manifest(callable)]
/// struct BalanceParams { player_id: String }
///
/// #[derive(LookupResult)]
/// #[manifest(callable)]
/// struct Balance { cents: i64 }
///
/// const BALANCE: Lookup<BalanceParams, Balance> = Lookup::new("balance");
///
/// # async fn run() -> Result<(), Box<dyn std::error::Error>> {
/// let url = "nats://127.0.0.1:4222";
/// let client = Client::connect(url, ConnectOptions::new(), Limits::from_env()?).await?;
/// match client.call("wallet", BALANCE, &BalanceParams { player_id: "ada".into() }).await? {
///     Some(balance) => println!("{} cents", balance.cents),
///     None => println!("no such player"),
/// }
/// # Ok(()) }
/// ```
#[derive(Clone)]
pub struct Client {
    pub(crate) targets: Arc<Targets>,
    pub(crate) hooks: Hooks,
}

impl Client {
    /// Connects to NATS. `servers` is one URL, or several with commas between. The clients and
    /// engines of a process that have the same servers and the same login share their breakers.
    ///
    /// The connection is a task of the runtime that calls this. Calls may be made from anywhere,
    /// but they time out while that runtime is not running.
    ///
    /// # Errors
    ///
    /// If no server can be reached, or the server denies the subscription for replies.
    pub async fn connect(
        servers: impl AsRef<str>,
        options: ConnectOptions,
        limits: Limits,
    ) -> Result<Self, ConnectError> {
        let connector = Connector::new(servers.as_ref(), options)?;
        let system = connector.system();
        let inbox = Inbox::open(connector, limits.timeout()).await?;
        Ok(Self::over(Transport::Nats { inbox, system }, limits))
    }

    #[cfg(feature = "service")]
    pub(crate) fn local(answer: Box<transport::Answerer>, limits: Limits) -> Self {
        let (timeout, breakers) = (limits.timeout(), Default::default());
        Self::over(Transport::Local { answer, timeout, breakers }, limits)
    }

    fn over(transport: Transport, limits: Limits) -> Self {
        Self { targets: Arc::new(Targets::new(transport, limits)), hooks: Hooks::default() }
    }

    /// Has `hook` add lanes and NATS headers to each request of the client that this returns.
    /// Earlier clones share its connection, but not the hook.
    ///
    /// The hook runs after any earlier ones, in the caller's task and inside the call's span. So it
    /// can read task-locals, and the current trace.
    ///
    /// ```
    /// # use triggers_core::Client;
    /// fn for_tenant(client: &Client, tenant: String) -> Client {
    ///     client.clone().on_request(move |request| request.set_header("tenant", &tenant))
    /// }
    /// ```
    #[must_use = "only the client that this returns has the hook"]
    pub fn on_request(mut self, hook: impl Fn(&mut Request<'_>) + Send + Sync + 'static) -> Self {
        self.hooks.push(Arc::new(hook));
        self
    }

    /// Makes one request, and never retries it. `None` is "no such record". The future may be
    /// dropped at any time.
    ///
    /// # Errors
    ///
    /// With the reason that there is no answer.
    // With an `async fn`, rustc would report a struct that is not `callable` three times over.
    pub fn call<'a, P: CallableParams, R: CallableResult>(
        &'a self,
        service: &'a str,
        lookup: impl LookupName<P, R>,
        params: &P,
    ) -> BoxFuture<'a, Result<Option<R>, CallError>> {
        let (lookup, request) = (lookup.into_name(), params.to_request());
        Box::pin(async move {
            let named = |error: CallError| error.in_call_to(service, &lookup);
            let target = self.targets.get(service, &lookup).map_err(named)?;
            let called = target.call(request, &self.hooks, Wait::Timeout, R::from_reply);
            let Called { result, ended, .. } = called.await;
            target.count(Label::of(&result), ended);
            result.map_err(named)
        })
    }

    /// How many calls are waiting for a reply over NATS.
    pub fn pending(&self) -> usize {
        self.targets.transport.pending()
    }
}

impl fmt::Debug for Client {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Client").field("limits", &self.targets.limits).finish_non_exhaustive()
    }
}
