//! One accepted request, on whichever thread runs it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::outbox::Return;
use super::route::Request;
use crate::service::log::Failure;
use crate::service::lookup::{Lookup, Progress};
use crate::wire::lanes::Lanes;

pub(super) struct Job {
    pub(super) route: usize,
    pub(super) lookup: Arc<Lookup>,
    pub(super) request: Request,
}

/// What the pump needs to send a request's reply and close its account.
pub(super) struct Ticket {
    pub(super) route: usize,
    pub(super) bytes: usize,
    pub(super) to: Return,
}

pub(super) struct Report {
    pub(super) ticket: Ticket,
    pub(super) progress: Progress,
    pub(super) took: Duration,
}

impl Job {
    /// Runs the handler up to its answer or its first wait, unless it is too late to start.
    pub(super) fn run(self, now: Instant) -> Report {
        let Self { route, lookup, request } = self;
        let progress = if now < request.expiry() {
            lookup.begin(&request.body)
        } else {
            Progress::Answered(lookup.fail(&Failure::Expired))
        };
        let to = Return { subject: request.reply_to, lanes: Lanes::of(&request.body) };
        Report {
            ticket: Ticket { route, bytes: request.body.len(), to },
            progress,
            took: now.elapsed(),
        }
    }
}
