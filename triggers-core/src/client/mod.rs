//! Calls a lookup over NATS, with the contract's timeout, breaker and metrics. A flow's node makes
//! its calls through this same code.

mod breaker;
mod inbox;
mod limits;
pub(crate) mod meters;
pub(crate) mod target;
pub(crate) mod transport;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, PoisonError, RwLock};

pub use limits::{Limits, LimitsError};

use self::inbox::Inbox;
use self::meters::Label;
use self::target::{Target, Wait};
use self::transport::Transport;
use crate::call_error::{CallError, CallErrorKind};
use crate::lookup::LookupName;
use crate::manifest::bad_name;
use crate::nats::{ConnectError, ConnectOptions};
use crate::record::{CallableParams, CallableResult};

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
    pub(crate) transport: Arc<Transport>,
    pub(crate) limits: Limits,
    /// By service.
    targets: Arc<RwLock<BTreeMap<String, TargetsByLookup>>>,
}

type TargetsByLookup = BTreeMap<String, Arc<Target>>;

impl Client {
    /// Connects to NATS. `servers` is one URL, or several with commas between. All the clients and
    /// engines of a process share its breakers.
    ///
    /// # Errors
    ///
    /// If no server can be reached, or the server denies the subscription for replies.
    pub async fn connect(
        servers: impl AsRef<str>,
        options: ConnectOptions,
        limits: Limits,
    ) -> Result<Self, ConnectError> {
        let inbox = Inbox::open(servers.as_ref(), options, limits.timeout()).await?;
        Ok(Self::over(Transport::Nats(inbox), limits))
    }

    pub(crate) fn over(transport: Transport, limits: Limits) -> Self {
        Self { transport: Arc::new(transport), limits, targets: Arc::default() }
    }

    /// Makes one request, and never retries it. `None` is "no such record".
    ///
    /// The future may be dropped at any time. A lookup's first call takes its metrics' handles, so
    /// install the recorder before that.
    ///
    /// # Errors
    ///
    /// With the reason that there is no answer.
    pub async fn call<P: CallableParams, R: CallableResult>(
        &self,
        service: &str,
        lookup: impl LookupName<P, R>,
        params: &P,
    ) -> Result<Option<R>, CallError> {
        let lookup = lookup.into_name();
        let named = |error: CallError| error.in_call_to(service, &lookup);
        let target = self.target(service, &lookup).map_err(named)?;
        let result = match params.to_request() {
            Ok(request) => target.call(request, Wait::Timeout, R::from_reply).await.result,
            Err(error) => Err(error),
        };
        target.count(Label::of(&result));
        result.map_err(named)
    }

    /// How many calls are waiting for a reply.
    pub fn pending(&self) -> usize {
        self.transport.pending()
    }

    fn target(&self, service: &str, lookup: &str) -> Result<Arc<Target>, CallError> {
        let targets = self.targets.read().unwrap_or_else(PoisonError::into_inner);
        if let Some(target) = targets.get(service).and_then(|lookups| lookups.get(lookup)) {
            return Ok(Arc::clone(target));
        }
        drop(targets);

        if let Some(violation) = bad_name("service", service).or(bad_name("lookup", lookup)) {
            return Err(CallError::new(CallErrorKind::InvalidParams, violation.message));
        }
        let target = Arc::new(Target::new(service, lookup, &self.transport, self.limits));
        let mut targets = self.targets.write().unwrap_or_else(PoisonError::into_inner);
        let lookups = targets.entry(service.to_owned()).or_default();
        Ok(Arc::clone(lookups.entry(lookup.to_owned()).or_insert(target)))
    }
}

impl fmt::Debug for Client {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Client").field("limits", &self.limits).finish_non_exhaustive()
    }
}
