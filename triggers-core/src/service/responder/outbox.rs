//! Replies on their way to the client.

use std::collections::VecDeque;
use std::task::{Context, Poll};

use async_nats::message::OutboundMessage;
use async_nats::{Client, Subject};
use futures_util::SinkExt;

use crate::service::log::Failure;
use crate::service::lookup::Lookup;
use crate::wire::lanes::Lanes;

/// Where one request's reply goes, and what it must carry back.
pub(super) struct Return {
    pub(super) subject: Subject,
    pub(super) lanes: Lanes,
}

pub(super) struct Outbox {
    client: Client,
    replies: VecDeque<OutboundMessage>,
    bytes: usize,
}

impl Outbox {
    pub(super) fn new(client: Client) -> Self {
        Self { client, replies: VecDeque::new(), bytes: 0 }
    }

    pub(super) fn len(&self) -> usize {
        self.replies.len()
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    /// Queues `reply`, or a small error in its place if the server would refuse its size.
    pub(super) fn push(&mut self, lookup: &Lookup, to: Return, reply: Vec<u8>) {
        let (bytes, limit) = (reply.len() + to.lanes.bytes(), self.client.max_payload());
        let reply =
            if bytes > limit { lookup.fail(&Failure::Oversized { bytes, limit }) } else { reply };
        let payload =
            if reply.len() + to.lanes.bytes() > limit { reply } else { to.lanes.attach(reply) };
        let message = OutboundMessage {
            subject: to.subject,
            reply: None,
            payload: payload.into(),
            headers: None,
        };
        self.bytes += weight(&message);
        self.replies.push_back(message);
    }

    /// Hands over as many replies as the client has room for, and wakes `cx` when it has more.
    pub(super) fn poll_send(&mut self, cx: &mut Context<'_>) {
        while !self.replies.is_empty()
            && let Poll::Ready(Ok(())) = self.client.poll_ready_unpin(cx)
            && let Some(message) = self.replies.pop_front()
        {
            self.bytes -= weight(&message);
            if let Err(error) = self.client.start_send_unpin(message) {
                tracing::debug!("a reply could not be sent: {error}");
            }
        }
    }
}

fn weight(message: &OutboundMessage) -> usize {
    size_of::<OutboundMessage>() + message.subject.len() + message.payload.len()
}
