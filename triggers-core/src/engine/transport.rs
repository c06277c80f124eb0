//! Carries one request and its reply.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use async_nats::{ConnectOptions, StatusCode, Subject, Subscriber};
use bytes::Bytes;
use futures_util::StreamExt;
use tokio::sync::oneshot;
use tokio::task::JoinHandle;

use super::breaker::Breaker;
use crate::nats::{self, ConnectError, Link};

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// By subject, which is to say by service and lookup.
type Breakers = Mutex<BTreeMap<String, Arc<Mutex<Breaker>>>>;

pub(crate) type LocalReply = JoinHandle<Vec<u8>>;
type Answerer = dyn Fn(&str, &str, Vec<u8>) -> Option<LocalReply> + Send + Sync;

pub(super) enum Transport {
    Nats(Inbox),
    #[cfg_attr(not(feature = "service"), expect(dead_code))]
    Local(Box<Answerer>, Breakers),
}

pub(super) struct Target {
    pub(super) service: String,
    pub(super) lookup: String,
    subject: Subject,
}

impl Target {
    pub(super) fn new(service: &str, lookup: &str) -> Self {
        Self {
            service: service.to_owned(),
            lookup: lookup.to_owned(),
            subject: nats::subject(service, lookup).into(),
        }
    }
}

impl Transport {
    pub(super) fn breaker(&self, target: &Target) -> Arc<Mutex<Breaker>> {
        static PROCESS_WIDE: Breakers = Mutex::new(BTreeMap::new());
        let breakers = if let Self::Local(_, own) = self { own } else { &PROCESS_WIDE };
        Arc::clone(lock(breakers).entry(target.subject.to_string()).or_default())
    }

    pub(super) fn max_request(&self) -> usize {
        if let Self::Nats(inbox) = self { inbox.link.client.max_payload() } else { usize::MAX }
    }

    pub(super) fn pending(&self) -> usize {
        if let Self::Nats(inbox) = self { lock(&inbox.pending).waiting.len() } else { 0 }
    }

    /// `None` is no responder. It has no timeout, and leaves nothing behind if it is dropped.
    pub(super) async fn request(&self, target: &Target, body: Vec<u8>) -> Option<Bytes> {
        match self {
            Self::Nats(inbox) => inbox.request(target.subject.clone(), body).await,
            Self::Local(answer, _) => {
                Some(answer(&target.service, &target.lookup, body)?.await.ok()?.into())
            }
        }
    }
}

/// Our own inbox, because the client's `request` keeps an entry for each call that gets no reply.
pub(super) struct Inbox {
    link: Link,
    /// A reply's subject is this and its call's number.
    prefix: String,
    pending: Arc<Mutex<Pending>>,
    reader: JoinHandle<()>,
}

#[derive(Default)]
struct Pending {
    last_number: u64,
    waiting: HashMap<u64, oneshot::Sender<Bytes>>,
}

impl Inbox {
    pub(super) async fn open(servers: &str, options: ConnectOptions) -> Result<Self, ConnectError> {
        let link = Link::open(servers, options, "").await?;
        let prefix = format!("{}.", link.client.new_inbox());
        let replies = link.confirm(link.client.subscribe(format!("{prefix}*"))).await?;
        let pending = Arc::default();
        let reader = tokio::spawn(deliver(replies, prefix.len(), Arc::clone(&pending)));
        Ok(Self { link, prefix, pending, reader })
    }

    async fn request(&self, subject: Subject, body: Vec<u8>) -> Option<Bytes> {
        // The client would queue it, and a write could then happen long after its call had failed.
        if !self.link.is_connected() {
            return None;
        }
        let (sender, reply) = oneshot::channel();
        let mut entry = Entry::new(&self.pending, sender);
        let reply_to = format!("{}{}", self.prefix, entry.number);
        self.link.client.publish_with_reply(subject, reply_to, body.into()).await.ok()?;
        let reply = reply.await.ok();
        entry.is_removed = true;
        reply
    }
}

impl Drop for Inbox {
    fn drop(&mut self) {
        self.reader.abort();
    }
}

async fn deliver(mut replies: Subscriber, prefix_length: usize, pending: Arc<Mutex<Pending>>) {
    while let Some(reply) = replies.next().await {
        let number = reply.subject.get(prefix_length..).and_then(|number| number.parse().ok());
        // Dropping the sender tells the caller that there is no responder.
        if let Some(sender) = number.and_then(|number| lock(&pending).waiting.remove(&number))
            && reply.status != Some(StatusCode::NO_RESPONDERS)
        {
            let _caller_gave_up = sender.send(reply.payload);
        }
    }
}

/// A call's place in the pending map, which it gives up when it times out or is cancelled.
struct Entry<'a> {
    pending: &'a Mutex<Pending>,
    number: u64,
    is_removed: bool,
}

impl<'a> Entry<'a> {
    fn new(pending: &'a Mutex<Pending>, sender: oneshot::Sender<Bytes>) -> Self {
        let mut locked = lock(pending);
        locked.last_number += 1;
        let number = locked.last_number;
        locked.waiting.insert(number, sender);
        Self { pending, number, is_removed: false }
    }
}

impl Drop for Entry<'_> {
    fn drop(&mut self) {
        if !self.is_removed {
            lock(self.pending).waiting.remove(&self.number);
        }
    }
}
