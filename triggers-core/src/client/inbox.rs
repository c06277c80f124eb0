//! Matches replies to the calls that wait for them. The client's own `request` would keep an entry
//! for ever for each call that gets no reply.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::pin::pin;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use async_nats::connection::State;
use async_nats::{StatusCode, Subject, Subscriber};
use bytes::Bytes;
use futures_util::StreamExt;
use futures_util::future::{Either, select};
use tokio::sync::broadcast::{self, error::RecvError};
use tokio::sync::oneshot;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, sleep_until};

use super::transport::lock;
use crate::call_error::{CallError, CallErrorKind};
use crate::nats::{ConnectError, ConnectOptions, Connector, HANDOVER, Link};

type Answer = Result<Bytes, CallError>;

pub(crate) struct Inbox {
    calls: Arc<Mutex<Calls>>,
    _tasks: JoinSet<()>,
}

/// A connection, and the subjects on which its replies come.
struct Line {
    link: Link,
    /// A reply's subject is this and its call's number.
    prefix: String,
}

/// What comes in on a line.
struct Incoming {
    replies: Subscriber,
    denials: broadcast::Receiver<String>,
}

struct Calls {
    /// Where new calls go.
    line: Arc<Line>,
    last_number: u64,
    /// All calls have the same timeout, so this is also the order in which they time out, and one
    /// timer serves them all.
    waiting: BTreeMap<u64, Waiting>,
}

struct Waiting {
    subject: Subject,
    timeout: Instant,
    answer: oneshot::Sender<Answer>,
}

impl Waiting {
    fn end(self, answer: Answer) {
        let _caller_gave_up = self.answer.send(answer);
    }
}

impl Inbox {
    pub(super) async fn open(
        servers: &str,
        options: ConnectOptions,
        timeout: Duration,
    ) -> Result<Self, ConnectError> {
        let connector = Connector::new(servers, options)?;
        let (line, incoming) = Line::subscribe(connector.open().await?).await?;
        let calls = Calls { line: Arc::clone(&line), last_number: 0, waiting: BTreeMap::new() };
        let calls = Arc::new(Mutex::new(calls));
        let mut tasks = JoinSet::new();
        tasks.spawn(stay_connected(connector, Arc::clone(&calls), line, incoming, timeout));
        tasks.spawn(time_out(Arc::clone(&calls), timeout));
        Ok(Self { calls, _tasks: tasks })
    }

    pub(super) fn pending(&self) -> usize {
        lock(&self.calls).waiting.len()
    }

    pub(super) async fn request(
        &self,
        subject: &Subject,
        body: Vec<u8>,
        timeout: Instant,
    ) -> Answer {
        let (answer, mut reply) = oneshot::channel();
        let (line, mut entry) = self.enter(Waiting { subject: subject.clone(), timeout, answer });
        let client = &line.link.client;
        // The client would queue it, and a write could then happen long after its call had failed.
        if client.connection_state() != State::Connected {
            return Err(CallErrorKind::NoResponder.into());
        }
        if body.len() > client.max_payload() {
            let (bytes, limit) = (body.len(), client.max_payload());
            let why = format!("the request is {bytes} bytes, and the server takes {limit}");
            return Err(CallError::new(CallErrorKind::InvalidParams, why));
        }

        let mut reply_to = String::with_capacity(line.prefix.len() + 20);
        write!(reply_to, "{}{}", line.prefix, entry.number).expect("a string takes any text");
        let publish = pin!(client.publish_with_reply(subject.clone(), reply_to, body.into()));
        // The client's queue may be full, and a call that times out there is never sent.
        let answer = match select(&mut reply, publish).await {
            Either::Left((answer, _)) => answer,
            Either::Right((Ok(()), _)) => reply.await,
            Either::Right((Err(_closed), _)) => return Err(CallErrorKind::NoResponder.into()),
        };
        entry.is_removed = true;
        answer.unwrap_or_else(|_| Err(CallErrorKind::NoResponder.into()))
    }

    fn enter(&self, waiting: Waiting) -> (Arc<Line>, Entry<'_>) {
        let mut calls = lock(&self.calls);
        calls.last_number += 1;
        let number = calls.last_number;
        calls.waiting.insert(number, waiting);
        (Arc::clone(&calls.line), Entry { calls: &self.calls, number, is_removed: false })
    }
}

/// A call's place among those that wait, which it gives up if it is cancelled.
struct Entry<'a> {
    calls: &'a Mutex<Calls>,
    number: u64,
    is_removed: bool,
}

impl Drop for Entry<'_> {
    fn drop(&mut self) {
        if !self.is_removed {
            lock(self.calls).waiting.remove(&self.number);
        }
    }
}

impl Line {
    async fn subscribe(link: Link) -> Result<(Arc<Self>, Incoming), ConnectError> {
        let prefix = format!("{}.", link.client.new_inbox());
        let replies = link.client.subscribe(format!("{prefix}*")).await;
        let replies = replies.map_err(|error| ConnectError::of_inbox(&prefix, &error))?;
        link.confirm(&prefix).await?;
        let incoming = Incoming { replies, denials: link.denials() };
        Ok((Arc::new(Self { link, prefix }), incoming))
    }
}

/// Moves new calls to another connection whenever this one will no longer do.
async fn stay_connected(
    connector: Connector,
    calls: Arc<Mutex<Calls>>,
    mut line: Arc<Line>,
    mut incoming: Incoming,
    timeout: Duration,
) {
    let mut retiring = JoinSet::new();
    loop {
        let mut readers = JoinSet::new();
        readers.spawn(deliver(incoming.replies, line.prefix.len(), Arc::clone(&calls)));
        readers.spawn(name_denials(incoming.denials, Arc::clone(&calls)));
        (line, incoming) = loop {
            match Line::subscribe(connector.successor(&line.link).await).await {
                Ok(next) => break next,
                Err(_) => sleep(HANDOVER).await,
            }
        };
        lock(&calls).line = Arc::clone(&line);

        // The old connection stays open until its last call has had its time.
        while retiring.try_join_next().is_some() {}
        retiring.spawn(async move {
            sleep(timeout).await;
            drop(readers);
        });
    }
}

async fn deliver(mut replies: Subscriber, prefix_length: usize, calls: Arc<Mutex<Calls>>) {
    while let Some(reply) = replies.next().await {
        let number = reply.subject.get(prefix_length..).and_then(|number| number.parse().ok());
        let Some(call) = number.and_then(|number| lock(&calls).waiting.remove(&number)) else {
            continue;
        };
        call.end(match reply.status {
            Some(StatusCode::NO_RESPONDERS) => Err(CallErrorKind::NoResponder.into()),
            _ => Ok(reply.payload),
        });
    }
}

/// The server reports a denied publish only by its subject, so every call on that subject ends.
async fn name_denials(mut denials: broadcast::Receiver<String>, calls: Arc<Mutex<Calls>>) {
    loop {
        let text = match denials.recv().await {
            Ok(text) => text,
            Err(RecvError::Lagged(_)) => continue,
            Err(RecvError::Closed) => return,
        };
        let subject = text.split('"').nth(1).unwrap_or_default();
        let mut calls = lock(&calls);
        for (_, call) in calls.waiting.extract_if(.., |_, call| *call.subject == *subject) {
            call.end(Err(CallError::new(CallErrorKind::Denied, text.clone())));
        }
    }
}

async fn time_out(calls: Arc<Mutex<Calls>>, timeout: Duration) {
    /// Ends every call if the runtime shuts down, since nothing else could then time them out.
    struct EndAll(Arc<Mutex<Calls>>);

    impl Drop for EndAll {
        fn drop(&mut self) {
            lock(&self.0).waiting.clear();
        }
    }

    let calls = EndAll(calls);
    loop {
        let now = Instant::now();
        // A call that begins during the sleep times out after it, so none needs to wake it.
        let mut next = now + timeout;
        {
            let mut calls = lock(&calls.0);
            while let Some(first) = calls.waiting.first_entry() {
                if first.get().timeout > now {
                    next = first.get().timeout;
                    break;
                }
                first.remove().end(Err(CallErrorKind::Timeout.into()));
            }
        }
        sleep_until(next).await;
    }
}
