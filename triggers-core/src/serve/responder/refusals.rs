//! Sends the error replies that no task makes: for a request that is shed, or at its deadline.
//!
//! Such a reply still carries its request's lanes, and finding those takes time that grows with
//! the request. So a large one is searched on another thread.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Instant;

use tokio::sync::Mutex;
use tokio::task::{spawn_blocking, spawn_local};

use super::admission::Room;
use super::outbox::ReplyTo;
use super::thread::watched;
use crate::service::failure::Failure;
use crate::service::reply::Reply;
use crate::service::request::Received;

/// Searching this much takes about as long as reading any request does.
const SMALL_REQUEST: usize = 1024;

/// Requests may wait for their search up to this. Past it, a prompt error is worth more than lanes.
const BACKLOG_BYTES: usize = 8 << 20;

#[derive(Default)]
pub(super) struct Refusals {
    backlog_bytes: Cell<usize>,
    /// One search runs at a time, so a flood takes one core at most.
    turn: Mutex<()>,
}

impl Refusals {
    pub(super) fn send(
        self: &Rc<Self>,
        received: Arc<Received>,
        failure: Failure,
        reply_to: ReplyTo,
        room: Room,
    ) {
        let (bytes, limit) = (received.bytes(), reply_to.limit);
        if bytes > SMALL_REQUEST && self.backlog_bytes.get() >= BACKLOG_BYTES {
            return reply_to.send(failure.to_reply(), room);
        }
        let write = move || Reply::failed(failure).settle(&received, Instant::now(), limit).body;
        if bytes <= SMALL_REQUEST {
            return reply_to.send(write(), room);
        }
        self.backlog_bytes.update(|backlog| backlog + bytes);
        let refusals = Rc::clone(self);
        spawn_local(watched(async move {
            let _turn = refusals.turn.lock().await;
            let body = spawn_blocking(write).await.expect("it runs none of the program's code");
            refusals.backlog_bytes.update(|backlog| backlog - bytes);
            reply_to.send(body, room);
        }));
    }
}
