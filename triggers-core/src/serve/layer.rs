//! Puts tower's layers around a lookup.

use std::convert::Infallible;
use std::fmt;
use std::future::poll_fn;
use std::sync::Arc;
use std::task::{Context, Poll};

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use tower_service::Service;
use tracing::Instrument;

use super::endpoint::Endpoint;
use super::reply::Reply;
use super::request::Request;
use crate::declare::answer::LookupError;

/// The tower service that a [layer](super::ServiceBuilder::layer) wraps: one lookup, with the
/// layers that were added before. It is always ready, and a handler's failure is a [`Reply`].
#[derive(Clone)]
pub struct Route(pub(super) Endpoint);

impl Service<Request> for Route {
    type Response = Reply;
    type Error = Infallible;
    type Future = BoxFuture<'static, Result<Reply, Infallible>>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), Infallible>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: Request) -> Self::Future {
        Box::pin(self.0.call(request).map(Ok))
    }
}

impl fmt::Debug for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Route").finish_non_exhaustive()
    }
}

/// Each request gets a clone of `service`, and waits until that clone is ready, as in axum.
pub(super) fn endpoint_of<S>(service: S) -> Endpoint
where
    S: Service<Request, Response = Reply> + Clone + Send + Sync + 'static,
    S::Error: Into<LookupError>,
    S::Future: Send,
{
    let service = Arc::new(service);
    Endpoint::new(move |mut request| {
        let service = Arc::clone(&service);
        async move {
            let failed = |error: S::Error| Reply::failed(error.into().into());
            let mut service = S::clone(&service);
            if let Err(reply) = poll_fn(|context| service.poll_ready(context).map_err(failed)).await
            {
                return reply;
            }
            let span = request.span_to_enter();
            service.call(request).instrument(span).await.unwrap_or_else(failed)
        }
    })
}
