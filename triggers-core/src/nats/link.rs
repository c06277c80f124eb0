//! One connection to one server. When it is lost it stays closed, and the connector opens another.
//!
//! If async-nats reconnected by itself, it would send what it had queued, long after the callers
//! had given up. It would also keep its first credentials, and go on dialling after it was dropped.

use std::future::ready;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use async_nats::{Client, ReconnectToServer, Server, ServerInfo};
use tokio::sync::{Mutex, broadcast, watch};
use tokio::time::timeout;

use super::events::{Events, QUEUED_EVENTS};
use super::health::{Health, Watcher};
use super::pool::Target;

/// How long to keep using a connection after its successor has subscribed. A round trip confirms a
/// subscription only on the near server, and the others need a moment to hear of it.
pub(crate) const HANDOVER: Duration = Duration::from_millis(200);

/// async-nats makes at least one attempt to reconnect. We send it here, where nothing can listen.
const NOWHERE: &str = "nats://127.0.0.1:0";

pub(crate) struct Link {
    pub(crate) client: Client,
    pub(super) target: Target,
    pub(super) health: watch::Sender<Health>,
    #[cfg_attr(not(feature = "client"), expect(dead_code))]
    denials: broadcast::Sender<String>,
    /// The servers that async-nats knew of when the connection was lost.
    last_pool: Arc<OnceLock<Vec<Server>>>,
    pub(super) is_loss_reported: AtomicBool,
    /// Held through a round trip. It counts the errors of `max_subscriptions` that are explained.
    pub(super) known_limit_errors: Mutex<usize>,
}

impl Link {
    pub(super) async fn open(
        target: &Target,
        options: async_nats::ConnectOptions,
        events: &Events,
    ) -> Result<Self, async_nats::ConnectError> {
        let address = target.server.addr.clone();
        let (health, denials) = (watch::Sender::default(), broadcast::Sender::new(QUEUED_EVENTS));
        let watcher = Watcher {
            address: address.clone(),
            health: health.clone(),
            denials: denials.clone(),
            events: events.clone(),
        };
        let watch = move |event| {
            watcher.see(event);
            ready(())
        };

        let last_pool = Arc::new(OnceLock::new());
        let keep_pool = Arc::clone(&last_pool);
        let choose = move |pool: Vec<Server>, last_server: ServerInfo| {
            let has_connected = last_server != ServerInfo::default();
            let addr = pool[usize::from(has_connected)].addr.clone();
            if has_connected {
                keep_pool.get_or_init(|| pool);
            }
            ready(Some(ReconnectToServer { addr, delay: Some(Duration::ZERO) }))
        };

        let client = options
            .event_callback(watch)
            .reconnect_to_server_callback(choose)
            .max_reconnects(1)
            .connect(vec![address, NOWHERE.parse()?])
            .await?;
        Ok(Self {
            client,
            target: target.clone(),
            health,
            denials,
            last_pool,
            is_loss_reported: AtomicBool::new(false),
            known_limit_errors: Mutex::new(0),
        })
    }

    pub(crate) fn health(&self) -> Health {
        self.health.borrow().clone()
    }

    pub(crate) async fn wait_for(&self, is_awaited: impl FnMut(&Health) -> bool) -> Health {
        let mut health = self.health.subscribe();
        let awaited = health.wait_for(is_awaited).await;
        awaited.expect("`self` keeps the channel open").clone()
    }

    #[cfg(feature = "service")]
    pub(crate) fn is_lost(&self) -> bool {
        self.health.borrow().is_lost
    }

    pub(crate) async fn lost(&self) {
        self.wait_for(|health| health.is_lost).await;
    }

    /// The server's words for each publish that it denies from now on.
    #[cfg(feature = "client")]
    pub(crate) fn denials(&self) -> broadcast::Receiver<String> {
        self.denials.subscribe()
    }

    /// The other servers of the cluster, as far as this one has told us of them.
    pub(super) async fn discovered(&self) -> Vec<Server> {
        // async-nats takes no command while it cannot write.
        let pool = match timeout(HANDOVER, self.client.server_pool()).await {
            Ok(Ok(pool)) => pool,
            _ => self.last_pool.get().cloned().unwrap_or_default(),
        };
        pool.into_iter().filter(|server| server.is_discovered).collect()
    }
}
