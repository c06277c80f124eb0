//! One lookup's handler, with its types erased: decode, run, encode.

use std::future::poll_fn;
use std::panic::AssertUnwindSafe;
use std::pin::pin;
use std::sync::Arc;
use std::time::Instant;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use tracing::{Instrument, Span};

use super::failure::Failure;
use super::long_polls::{LongPolls, Verdict};
use super::reply::Reply;
use super::request::{Request, now};
use super::threads::Threads;
use crate::declare::answer::Answer;
use crate::declare::record::{LookupParams, LookupResult};

tokio::task_local! {
    static DEADLINE: Instant;
}

/// When the current handler will be cancelled, and its caller sent an error.
///
/// Use it to bound a query, or to give up early in a blocking handler, which cannot be cancelled.
/// It is `None` outside a handler, and so also in a task that a handler spawns.
pub fn deadline() -> Option<Instant> {
    DEADLINE.try_get().ok()
}

/// Answers one lookup's requests.
#[derive(Clone)]
pub(super) struct Endpoint(Arc<dyn Fn(Request) -> BoxFuture<'static, Reply> + Send + Sync>);

impl Endpoint {
    pub(super) fn new<Fut: Future<Output = Reply> + Send + 'static>(
        answer: impl Fn(Request) -> Fut + Send + Sync + 'static,
    ) -> Self {
        Self(Arc::new(move |request| Box::pin(answer(request))))
    }

    pub(super) fn of_async<P, R, Fut>(handler: impl Fn(P) -> Fut + Send + Sync + 'static) -> Self
    where
        P: LookupParams,
        R: LookupResult,
        Fut: Future<Output = Answer<R>> + Send + 'static,
    {
        let shared = Arc::new((handler, LongPolls::new()));
        Self::new(move |mut request| {
            let (shared, span) = (Arc::clone(&shared), request.span_to_enter());
            let answering = DEADLINE.scope(request.deadline(), async move {
                let (handler, long_polls) = &*shared;
                let is_timed = long_polls.wants(request.arrived());
                let mut first_poll = is_timed.then(Instant::now);
                let mut answer = pin!(match decode(&request) {
                    Ok(params) => handler(params),
                    Err(failure) => return Reply::failed(failure),
                });
                if !is_timed {
                    return Reply::of(answer.await, request.identity());
                }
                let mut is_quick = true;
                let timed = poll_fn(|context| {
                    let start = first_poll.take().unwrap_or_else(Instant::now);
                    let poll = answer.as_mut().poll(context);
                    let verdict = long_polls.judge(start, Instant::now());
                    is_quick &= verdict == Verdict::Quick;
                    if verdict == Verdict::Blocks {
                        request.identity().warn_of_blocking(start.elapsed());
                    }
                    poll
                });
                let answer = timed.await;
                if is_quick {
                    long_polls.end_streak(request.arrived());
                }
                Reply::of(answer, request.identity())
            });
            answering.instrument(span)
        })
    }

    pub(super) fn of_blocking<P: LookupParams, R: LookupResult>(
        handler: impl Fn(P) -> Answer<R> + Send + Sync + 'static,
    ) -> Self {
        let (handler, threads) = (Arc::new(handler), Arc::<Threads>::default());
        Self::new(move |mut request| {
            let (handler, threads) = (Arc::clone(&handler), Arc::clone(&threads));
            let span = request.span_to_enter();
            let answering = async move {
                // Waiting here can be cancelled. Waiting in the pool's own queue cannot.
                let (thread, span) = (threads.take().await, Span::current());
                let call = BlockingCall::begin(request);
                let blocking = tokio::task::spawn_blocking(move || {
                    let (_thread, _entered, request) = (thread, span.enter(), call.request());
                    if now() >= request.deadline() {
                        return Reply::failed(request.progress().expire());
                    }
                    DEADLINE.sync_scope(request.deadline(), || match decode(request) {
                        Ok(params) => Reply::of(handler(params), request.identity()),
                        Err(failure) => Reply::failed(failure),
                    })
                });
                blocking.await.unwrap_or_else(|error| match error.try_into_panic() {
                    Ok(panic) => Reply::failed(Failure::of_panic(panic)),
                    Err(_cancelled) => Reply::failed(Failure::RuntimeGone),
                })
            };
            answering.instrument(span)
        })
    }

    /// Nothing of the program's runs until the future is polled. A panic there is an error reply.
    pub(super) fn call(
        &self,
        request: Request,
    ) -> impl Future<Output = Reply> + Send + Unpin + use<> {
        AssertUnwindSafe((self.0)(request))
            .catch_unwind()
            .map(|reply| reply.unwrap_or_else(|panic| Reply::failed(Failure::of_panic(panic))))
    }
}

/// Marks a request as being on the blocking pool, until it is dropped.
struct BlockingCall(Request);

impl BlockingCall {
    fn begin(request: Request) -> Self {
        request.progress().begin_blocking();
        Self(request)
    }

    fn request(&self) -> &Request {
        &self.0
    }
}

impl Drop for BlockingCall {
    fn drop(&mut self) {
        self.0.progress().end_blocking();
    }
}

/// Gives the params, for a handler that is about to start.
fn decode<P: LookupParams>(request: &Request) -> Result<P, Failure> {
    let params = P::from_request(request.body()).map_err(Failure::BadRequest)?;
    request.progress().start()?;
    Ok(params)
}
