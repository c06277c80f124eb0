//! One call of one lookup: decode, run the handler within its bound, encode. Nothing private
//! reaches the reply.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::Pin;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use futures_util::FutureExt;
use tokio::time::{Instant, timeout_at};

use super::handler::Handler;
use super::log::{Failure, FailureLog};
use crate::record::{LookupParams, LookupResult};
use crate::wire::{RequestError, reply};

/// The contract fixes this for every SDK, and no caller waits longer.
pub(super) const HANDLER_BOUND: Duration = Duration::from_secs(1);

type Outcome = Result<Vec<u8>, Failure>;
type Started = Pin<Box<dyn Future<Output = Outcome> + Send>>;
type Start = dyn Fn(&[u8]) -> Result<Started, RequestError> + Send + Sync;

pub(super) struct Lookup {
    start: Box<Start>,
    log: FailureLog,
}

pub(super) enum Progress {
    Answered(Vec<u8>),
    Waiting(Call),
}

/// A handler that has started and is waiting for something.
pub(super) struct Call {
    running: Started,
    deadline: Instant,
}

impl Lookup {
    pub(super) fn new<P: LookupParams, R: LookupResult, Fut: Send, H: Handler<P, R, Fut>>(
        service: &str,
        name: &str,
        handler: H,
    ) -> Self {
        let start = move |request: &[u8]| -> Result<Started, RequestError> {
            Ok(Box::pin(H::__answer(handler(P::from_request(request)?)).map(
                |answer| match answer {
                    Ok(Some(result)) => result.to_reply().map_err(Failure::Unsendable),
                    Ok(None) => Ok(reply::ABSENT.to_vec()),
                    Err(error) => Err(Failure::Handler(error)),
                },
            )))
        };
        Self { start: Box::new(start), log: FailureLog::new(service, name) }
    }

    pub(super) fn name(&self) -> &str {
        self.log.lookup()
    }

    /// Runs the handler up to its first wait. One that never waits costs no task and no timer.
    pub(super) fn begin(&self, request: &[u8]) -> Progress {
        let deadline = Instant::now() + HANDLER_BOUND;
        let first_step = catch_unwind(AssertUnwindSafe(|| {
            let outcome = match (self.start)(request) {
                Err(error) => Err(Failure::BadRequest(error)),
                // `finish` polls again at once, with a real waker.
                Ok(mut running) => {
                    match running.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
                        Poll::Ready(outcome) => outcome,
                        Poll::Pending => return Progress::Waiting(Call { running, deadline }),
                    }
                }
            };
            Progress::Answered(self.reply(outcome, deadline))
        }));
        first_step.unwrap_or_else(|panic| Progress::Answered(self.panicked(&*panic)))
    }

    pub(super) async fn finish(&self, Call { running, deadline }: Call) -> Vec<u8> {
        // The handler is dropped inside the guard, since its destructors may panic too.
        let bounded = async {
            let outcome = timeout_at(deadline, running).await;
            self.reply(outcome.unwrap_or(Err(Failure::TimedOut)), deadline)
        };
        AssertUnwindSafe(bounded)
            .catch_unwind()
            .await
            .unwrap_or_else(|panic| self.panicked(&*panic))
    }

    pub(super) fn log(&self, failure: &Failure) {
        self.log.record(failure);
    }

    /// Logs a failure, and returns its error reply.
    pub(super) fn fail(&self, failure: &Failure) -> Vec<u8> {
        self.log(failure);
        reply::error(&failure.public_text())
    }

    fn reply(&self, outcome: Outcome, deadline: Instant) -> Vec<u8> {
        match outcome {
            // A handler that blocks cannot be cancelled, but it is held to the same bound.
            Ok(_) if Instant::now() > deadline => self.fail(&Failure::TimedOut),
            Ok(reply) => reply,
            Err(failure) => self.fail(&failure),
        }
    }

    fn panicked(&self, payload: &(dyn Any + Send)) -> Vec<u8> {
        let text = payload
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(payload.downcast_ref::<&str>().copied());
        self.fail(&Failure::Panicked(text.unwrap_or("(not text)").to_owned()))
    }
}
