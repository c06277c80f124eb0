//! Registers a trait's method as a handler.

use std::marker::PhantomData;
use std::sync::Arc;

use super::{Declared, refused};
use crate::declare::answer::LookupError;
use crate::declare::lookup::Lookup;
use crate::declare::record::{LookupParams, LookupResult};
use crate::service::ServiceBuilder;

/// A lookup, and the type `T` that its method returns.
#[derive(Debug)]
pub struct Method<P, R, T>(Lookup<P, R>, PhantomData<T>);

impl<P, R> Declared<P, R> {
    pub fn returning<T>(self) -> Method<P, R, T> {
        Method(self.0, PhantomData)
    }
}

impl<P, R, E> Method<P, R, Result<Option<R>, E>>
where
    P: LookupParams,
    R: LookupResult,
    E: Into<LookupError> + 'static,
{
    pub fn register<S: ?Sized + Send + Sync + 'static>(
        self,
        builder: ServiceBuilder,
        handlers: &Arc<S>,
        method: impl for<'a> AsyncMethod<'a, S, P, Result<Option<R>, E>>,
    ) -> ServiceBuilder
    where
        P: Send,
    {
        builder.try_lookup_with(self.0, Arc::clone(handlers), move |handlers, params| async move {
            method(&handlers, params).await
        })
    }

    pub fn register_blocking<S: ?Sized + Send + Sync + 'static>(
        self,
        builder: ServiceBuilder,
        handlers: &Arc<S>,
        method: impl Fn(&S, P) -> Result<Option<R>, E> + Send + Sync + 'static,
    ) -> ServiceBuilder {
        builder.try_lookup_blocking(self.0, Arc::clone(handlers), move |handlers, params| {
            method(&handlers, params)
        })
    }
}

/// An `async fn(&'a S, P) -> T`. `AsyncFn` cannot say that its future is `Send`.
pub trait AsyncMethod<'a, S: ?Sized + 'a, P, T>:
    Fn(&'a S, P) -> Self::Future + Copy + Send + Sync + 'static
{
    type Future: Future<Output = T> + Send;
}

impl<'a, S: ?Sized + 'a, P, F, Fut> AsyncMethod<'a, S, P, Fut::Output> for F
where
    F: Fn(&'a S, P) -> Fut + Copy + Send + Sync + 'static,
    Fut: Future + Send,
{
    type Future = Fut;
}

pub trait RegisterFallback: Sized {
    fn register<S: ?Sized, F>(self, _: ServiceBuilder, _: &Arc<S>, _: F) -> ServiceBuilder {
        refused()
    }

    fn register_blocking<S: ?Sized, F>(
        self,
        _: ServiceBuilder,
        _: &Arc<S>,
        _: F,
    ) -> ServiceBuilder {
        refused()
    }
}

impl<P, R, T> RegisterFallback for Method<P, R, T> {}
