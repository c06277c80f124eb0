//! The shapes that a handler may have. These traits exist for their error messages.

use crate::answer::Answer;

/// An `async fn(P) -> Answer<R>`, or a closure of that shape. It is implemented for you.
#[diagnostic::on_unimplemented(
    message = "this is not a lookup handler",
    label = "expected `async fn(Params) -> Answer<Result>`",
    note = "a handler is async, takes its params by value, and returns `triggers_core::Answer<R>`: \
            `Ok(Some(r))` when found, `Ok(None)` when there is no such record, `Err` when it cannot answer",
    note = "if it takes state before its params, register it with `.lookup_with(name, state, handler)`"
)]
// The `Fn` supertrait lets a closure's argument types be inferred.
pub trait Handler<P, R>: Fn(P) -> <Self as Handler<P, R>>::Future + Send + Sync + 'static {
    #[doc(hidden)]
    type Future: Future<Output = Answer<R>> + Send + 'static;
}

#[diagnostic::do_not_recommend]
impl<F, P, R, Fut> Handler<P, R> for F
where
    F: Fn(P) -> Fut + Send + Sync + 'static,
    Fut: Future<Output = Answer<R>> + Send + 'static,
{
    type Future = Fut;
}

/// An `async fn(S, P) -> Answer<R>`, or a closure of that shape. It is implemented for you.
#[diagnostic::on_unimplemented(
    message = "this is not a lookup handler with state `{S}`",
    label = "expected `async fn({S}, Params) -> Answer<Result>`",
    note = "a handler is async, takes its state and then its params by value, and returns `triggers_core::Answer<R>`: \
            `Ok(Some(r))` when found, `Ok(None)` when there is no such record, `Err` when it cannot answer",
    note = "if it takes no state, register it with `.lookup(name, handler)`"
)]
pub trait HandlerWith<S, P, R>:
    Fn(S, P) -> <Self as HandlerWith<S, P, R>>::Future + Send + Sync + 'static
{
    #[doc(hidden)]
    type Future: Future<Output = Answer<R>> + Send + 'static;
}

#[diagnostic::do_not_recommend]
impl<F, S, P, R, Fut> HandlerWith<S, P, R> for F
where
    F: Fn(S, P) -> Fut + Send + Sync + 'static,
    Fut: Future<Output = Answer<R>> + Send + 'static,
{
    type Future = Fut;
}
