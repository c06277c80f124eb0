//! The replies that one connection owes. If it is lost, its successor takes them over.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use async_nats::Subject;
use bytes::Bytes;
use tokio::sync::Notify;

use super::admission::Room;

#[derive(Default)]
pub(super) struct Outbox {
    /// Replies that are not in the queue yet.
    expected: Cell<usize>,
    queue: RefCell<VecDeque<Outgoing>>,
    has_outgoing: Notify,
}

pub(super) struct Outgoing {
    pub(super) to: Subject,
    pub(super) body: Bytes,
    pub(super) _room: Room,
}

/// Where one request's reply goes. Sending uses it up, so there is no second reply.
pub(super) struct ReplyTo {
    outbox: Rc<Outbox>,
    subject: Subject,
    /// The most bytes that the server takes.
    pub(super) limit: usize,
}

impl Outbox {
    pub(super) fn expect(self: &Rc<Self>, subject: Subject, limit: usize) -> ReplyTo {
        self.expected.update(|count| count + 1);
        ReplyTo { outbox: Rc::clone(self), subject, limit }
    }

    /// How many replies are still to be taken by [`next`](Self::next).
    pub(super) fn owed(&self) -> usize {
        self.expected.get() + self.queue.borrow().len()
    }

    pub(super) async fn next(&self) -> Outgoing {
        loop {
            let next = self.queue.borrow_mut().pop_front();
            match next {
                Some(reply) => return reply,
                None => self.has_outgoing.notified().await,
            }
        }
    }
}

impl ReplyTo {
    /// The reply holds `room` until it has left.
    pub(super) fn send(self, body: Vec<u8>, mut room: Room) {
        room.keep_only_reply(body.capacity() + self.subject.len() + size_of::<Outgoing>());
        self.outbox.expected.update(|count| count - 1);
        let mut queue = self.outbox.queue.borrow_mut();
        if queue.is_empty() {
            self.outbox.has_outgoing.notify_waiters();
        }
        queue.push_back(Outgoing { to: self.subject, body: body.into(), _room: room });
    }
}
