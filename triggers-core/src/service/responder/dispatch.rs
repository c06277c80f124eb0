//! Takes each request from its arrival to its one reply.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Instant;

use async_nats::{Message, Subject};
use tokio::runtime::Handle;
use tokio::sync::mpsc;
use tokio::task::JoinHandle;
use tokio::time::sleep_until;

use super::admission::{Admission, Load, Room};
use super::deadlines::{Deadlines, Ticket};
use super::session::{Outgoing, Session};
use crate::service::endpoint::Endpoint;
use crate::service::failure::Failure;
use crate::service::identity::Identity;
use crate::service::meters::{InFlight, Meters};
use crate::service::reply::Reply;
use crate::service::request::{HANDLER_BOUND, Request};

/// One lookup, as the responder needs it.
pub(in crate::service) struct Served {
    pub(in crate::service) identity: Arc<Identity>,
    pub(in crate::service) endpoint: Endpoint,
    pub(in crate::service) meters: Meters,
}

pub(super) struct Dispatcher {
    pub(super) lookups: Vec<Served>,
    admissions: Vec<Arc<Admission>>,
    /// The program's runtime.
    handlers: Handle,
    waiting: RefCell<Deadlines<Waiting>>,
    finished: mpsc::UnboundedSender<Finished>,
}

/// A request, and where its reply goes.
struct Call {
    lookup: usize,
    request: Request,
    session: Rc<Session>,
    reply_to: Subject,
}

struct Waiting {
    call: Call,
    task: JoinHandle<()>,
    _in_flight: InFlight,
}

/// What a request's task sends back.
pub(super) struct Finished {
    ticket: Ticket,
    reply: Reply,
    room: Room,
}

impl Dispatcher {
    /// The receiver is for [`collect`](Self::collect). Admission bounds what it can hold.
    pub(super) fn new(
        lookups: Vec<Served>,
        bound: Load,
        handlers: Handle,
    ) -> (Self, mpsc::UnboundedReceiver<Finished>) {
        let (finished, receiver) = mpsc::unbounded_channel();
        let admissions = Admission::for_each_of(lookups.len(), bound).collect();
        let waiting = RefCell::new(Deadlines::new());
        (Self { lookups, admissions, handlers, waiting, finished }, receiver)
    }

    /// Starts a task for `message` on the program's runtime, or refuses it at once.
    pub(super) fn accept(&self, session: &Rc<Session>, lookup: usize, message: Message) {
        let (served, now) = (&self.lookups[lookup], Instant::now());
        let Some(reply_to) = message.reply else {
            return served.identity.log(&Failure::NoReplySubject);
        };
        let request =
            Request::new(Arc::clone(&served.identity), &message.payload, message.headers, now);
        let call = Call { lookup, request, session: Rc::clone(session), reply_to };

        let admission = &self.admissions[lookup];
        let Some(mut room) = admission.admit(message.length) else {
            match admission.admit_error(message.payload.len()) {
                Some(room) => {
                    session.expect_reply(now);
                    self.answer(call, Reply::failed(Failure::Overloaded), Some(room), now);
                }
                None => drop(self.finish(&call, Reply::failed(Failure::Overloaded), now)),
            }
            return;
        };
        session.expect_reply(now);
        let _in_flight = served.meters.accept();
        let answering = served.endpoint.call(call.request.clone());
        let finished = self.finished.clone();
        self.waiting.borrow_mut().push(call.request.deadline(), |ticket| {
            // The task holds the room, so requests that a stuck runtime never gets to drop still
            // count against the bounds after their deadlines.
            let task = self.handlers.spawn(async move {
                let mut reply = answering.await;
                if !room.add_reply(reply.bytes()) {
                    reply = Reply::failed(Failure::NoRoomForReply);
                }
                let _responder_has_ended = finished.send(Finished { ticket, reply, room });
            });
            Waiting { call, task, _in_flight }
        });
    }

    /// Sends the replies of tasks as they finish, for as long as it is polled.
    pub(super) async fn collect(&self, mut finished: mpsc::UnboundedReceiver<Finished>) {
        let mut batch = Vec::new();
        while finished.recv_many(&mut batch, 64).await > 0 {
            let now = Instant::now();
            for Finished { ticket, reply, room } in batch.drain(..) {
                // If it is no longer waiting, it got an error at its deadline.
                let waiting = self.waiting.borrow_mut().remove(ticket);
                if let Some(Waiting { call, .. }) = waiting {
                    self.answer(call, reply, Some(room), now);
                }
            }
        }
    }

    /// Answers each request that reaches its deadline, for as long as it is polled.
    pub(super) async fn expire(&self) {
        loop {
            // A request that arrives during this sleep is due after it, so none needs to wake it.
            let earliest = self.waiting.borrow().earliest();
            sleep_until(earliest.unwrap_or_else(|| Instant::now() + HANDLER_BOUND).into()).await;
            self.cancel_due(Instant::now(), Request::lateness);
        }
    }

    /// Answers every request that is waiting, since no task will.
    pub(super) fn abandon(&self) {
        self.cancel_due(Instant::now() + HANDLER_BOUND, |_| Failure::RuntimeGone);
    }

    fn cancel_due(&self, by: Instant, failure: impl Fn(&Request) -> Failure) {
        loop {
            let due = self.waiting.borrow_mut().pop_due(by);
            let Some(Waiting { call, task, .. }) = due else { return };
            task.abort();
            let reply = Reply::failed(failure(&call.request));
            self.answer(call, reply, None, Instant::now());
        }
    }

    fn answer(&self, call: Call, reply: Reply, room: Option<Room>, now: Instant) {
        let body = self.finish(&call, reply, now);
        let bytes = body.capacity() + call.reply_to.len() + size_of::<Outgoing>();
        let mut room = room.unwrap_or_else(|| self.admissions[call.lookup].empty_room());
        room.keep_only_reply(bytes);
        call.session.send(Outgoing { to: call.reply_to, body: body.into(), _room: room });
    }

    fn finish(&self, call: &Call, reply: Reply, now: Instant) -> Vec<u8> {
        let limit = call.session.link.client.max_payload();
        reply.finish(&call.request, &self.lookups[call.lookup].meters, now, limit)
    }
}
