//! Counts the requests that are not known to be answered. Only the server's confirmation takes one
//! off the count, and never the passing of time.

use std::cell::Cell;

use super::program::Program;
use crate::service::meters::count_unconfirmed;

pub(super) struct Ledger {
    service: String,
    program: Program,
    in_doubt: Cell<usize>,
}

impl Ledger {
    pub(super) fn new(service: &str, program: Program) -> Self {
        let name = service.to_owned();
        program.count(move || count_unconfirmed(&name, 0));
        Self { service: service.to_owned(), program, in_doubt: Cell::new(0) }
    }

    pub(super) fn in_doubt(&self) -> usize {
        self.in_doubt.get()
    }

    pub(super) fn note_request(&self) {
        self.in_doubt.update(|count| count + 1);
    }

    pub(super) fn confirm(&self, replies: usize) {
        self.in_doubt.update(|count| count - replies);
    }

    /// Reports replies that will never be confirmed, and so stay on the count.
    pub(super) fn give_up(&self, replies: usize, why: &'static str) {
        if replies == 0 {
            return;
        }
        let service = self.service.clone();
        self.program.count(move || count_unconfirmed(&service, replies));
        let service = self.service.clone();
        self.program.log.write(move || {
            tracing::warn!(service, replies, "replies may not have reached their callers: {why}");
        });
    }
}
