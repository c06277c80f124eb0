//! Opens a connection, and another whenever that one will no longer do.

use std::panic::AssertUnwindSafe;
use std::sync::Mutex;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use async_nats::{ClientError, Event, ServerInfo};
use futures_util::stream::FuturesUnordered;
use futures_util::{FutureExt, StreamExt};
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

use super::dial::Dialer;
use super::error::{ConnectError, ConnectErrorKind};
use super::events::Events;
use super::health::Health;
use super::link::Link;
use super::options::ConnectOptions;
use super::pool::{Pool, Target};
use super::servers;
use crate::nats::contain::{contain, lock};

const RETRY_PAUSE: Duration = Duration::from_millis(500);

/// How long a server has to answer before the next is tried beside it. A few silent servers would
/// otherwise use up a lame duck's grace period.
const HEAD_START: Duration = Duration::from_millis(500);

/// The pause after a refused subscription doubles with each refusal in a row, up to this.
const LONGEST_PAUSE: Duration = Duration::from_secs(5);

pub(crate) struct Connector {
    options: ConnectOptions,
    dialer: Dialer,
    pool: Mutex<Pool>,
    events: Events,
    newest: Mutex<Newest>,
    #[cfg_attr(not(feature = "client"), expect(dead_code))]
    system: u64,
}

/// The connection that was opened last, whether or not it came to be used.
struct Newest {
    health: watch::Sender<Health>,
    opened: Instant,
    /// The pause that came before it.
    pause: Duration,
}

/// A server to try, and the wait before that if the program has chosen one.
struct Attempt {
    target: Target,
    delay: Option<Duration>,
}

impl Connector {
    /// Call this on the program's runtime, where its event callback will then run.
    pub(crate) fn new(servers: &str, mut options: ConnectOptions) -> Result<Self, ConnectError> {
        let listed = servers::parse(servers)?;
        if listed.iter().any(|server| server.login != listed[0].login) {
            // A server that one of them discovers could be another's, and must not get its login.
            options = options.ignore_discovered_servers();
        }
        // As in async-nats, one URL that asks for TLS does so for every server.
        if listed.iter().any(|server| server.address.tls_required()) && !options.tls.is_optional {
            options = options.require_tls(true);
        }
        let (health, opened) = (watch::Sender::default(), Instant::now());
        Ok(Self {
            system: servers::fingerprint(&listed, options.user),
            dialer: Dialer::new(&options),
            pool: Mutex::new(Pool::new(listed)),
            events: Events::new(options.event_callback.take()),
            newest: Mutex::new(Newest { health, opened, pause: Duration::ZERO }),
            options,
        })
    }

    /// The same for two connectors that are given the same servers and log in as the same user.
    #[cfg(feature = "client")]
    pub(crate) fn system(&self) -> u64 {
        self.system
    }

    #[cfg(feature = "service")]
    pub(crate) fn log(&self) -> super::Log {
        self.events.log.clone()
    }

    /// Opens the first connection.
    pub(crate) async fn open(&self) -> Result<Link, ConnectError> {
        let mut failures = Vec::new();
        loop {
            for Attempt { target, .. } in self.next_round(None).await {
                match self.try_once(&target, self.options.retries_at_start).await {
                    Ok(link) => return Ok(link),
                    Err(error) => failures.push(error),
                }
            }
            let error = ConnectError::most_telling(std::mem::take(&mut failures));
            if !self.options.retries_at_start || error.kind() != ConnectErrorKind::Unreachable {
                return Err(error);
            }
            sleep(RETRY_PAUSE).await;
        }
    }

    /// Waits until `old` needs replacing, and returns a new connection once one can be had. Until
    /// then, `old` goes on as well as it can. `None` means that `max_reconnects` is reached.
    pub(crate) async fn successor(&self, old: &Link) -> Option<Link> {
        old.wait_for(Health::needs_replacing).await;
        self.pause_after_refusal(old).await;
        tokio::select! {
            biased;
            () = old.lost() => {}
            link = self.reconnect(old, None) => return link,
        }
        if !old.is_loss_reported.swap(true, Ordering::Relaxed) {
            self.events.report(&old.target.server.addr, Event::Disconnected);
        }
        self.reconnect(old, self.options.max_reconnects).await
    }

    /// A subscription that was refused is likely to be refused again.
    async fn pause_after_refusal(&self, old: &Link) {
        let (pause, was_old_refused) = {
            let mut newest = lock(&self.newest);
            newest.pause = if newest.health.borrow().refusal.is_none() {
                Duration::ZERO
            } else if newest.opened.elapsed() > LONGEST_PAUSE {
                RETRY_PAUSE
            } else {
                (newest.pause * 2).clamp(RETRY_PAUSE, LONGEST_PAUSE)
            };
            (newest.pause, newest.health.same_channel(&old.health))
        };
        // The subscriptions that were allowed do not wait, if their server is going.
        let is_going = old.wait_for(|health| health.is_lost || health.is_lame_duck);
        tokio::select! {
            () = sleep(pause) => {}
            _ = is_going, if was_old_refused => {}
        }
    }

    async fn reconnect(&self, old: &Link, most_attempts: Option<usize>) -> Option<Link> {
        let mut attempts = 0;
        let is_too_many = |attempts| most_attempts.is_some_and(|most| attempts > most);
        while !is_too_many(attempts) {
            let discovered = old.discovered().await;
            lock(&self.pool).learn(&old.target, discovered, self.options.tls.verifies_by_ip);
            let mut under_way = FuturesUnordered::new();
            for Attempt { target, delay } in self.next_round(Some(old)).await {
                attempts += 1;
                if is_too_many(attempts) {
                    break;
                }
                let delay = delay.or_else(|| contain(|| (self.options.reconnect_delay)(attempts)));
                let delay = delay.unwrap_or(RETRY_PAUSE);
                under_way.push(async move {
                    sleep(delay).await;
                    self.try_once(&target, true).await.ok()
                });
                let patience = delay.saturating_add(HEAD_START);
                if let Ok(Some(Some(link))) = timeout(patience, under_way.next()).await {
                    return Some(link);
                }
            }
            while let Some(outcome) = under_way.next().await {
                if outcome.is_some() {
                    return outcome;
                }
            }
        }
        self.events.pass_on(Event::ClientError(ClientError::MaxReconnects));
        None
    }

    /// Every server in turn, or the one that the program's callback chooses.
    async fn next_round(&self, old: Option<&Link>) -> Vec<Attempt> {
        if let Some(attempt) = self.programs_choice(old).await {
            return vec![attempt];
        }
        let targets = if self.options.keeps_order {
            lock(&self.pool).in_order()
        } else {
            lock(&self.pool).shuffled(old.map(|old| &old.target))
        };
        targets.into_iter().map(|target| Attempt { target, delay: None }).collect()
    }

    async fn programs_choice(&self, old: Option<&Link>) -> Option<Attempt> {
        let choose = self.options.choose_server.as_ref()?;
        let targets = lock(&self.pool).in_order();
        let servers = targets.iter().map(|target| target.server.clone()).collect();
        let last_server = old.map_or_else(ServerInfo::default, |old| old.client.server_info());
        let choosing = AssertUnwindSafe(async { choose(servers, last_server).await });
        let choice = choosing.catch_unwind().await.ok()??;
        let target = targets.into_iter().find(|target| target.server.addr == choice.addr);
        if target.is_none() {
            self.events.pass_on(Event::ClientError(ClientError::ServerNotInPool));
        }
        Some(Attempt { target: target?, delay: choice.delay })
    }

    /// If the attempt `will_be_repeated`, only the log can tell the program why it failed.
    async fn try_once(
        &self,
        target: &Target,
        will_be_repeated: bool,
    ) -> Result<Link, ConnectError> {
        let address = &target.server.addr;
        match self.dialer.dial(target, &self.events).await {
            Ok(link) => {
                lock(&self.pool).record(target, None);
                let mut newest = lock(&self.newest);
                (newest.health, newest.opened) = (link.health.clone(), Instant::now());
                self.events.report(address, Event::Connected);
                Ok(link)
            }
            Err(error) => {
                let error = ConnectError::from_client(address, error);
                let text = format!("{error:?}");
                lock(&self.pool).record(target, Some(text.clone()));
                if will_be_repeated {
                    self.events.pass_on(Event::ClientError(ClientError::Other(error.to_string())));
                    if target.server.last_error.as_ref() != Some(&text) {
                        let line = move || tracing::warn!(error = text, "trying NATS again");
                        self.events.log.write(line);
                    }
                }
                Err(error)
            }
        }
    }
}
