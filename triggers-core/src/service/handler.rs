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
// Registration asks for `Fut: Send` by itself, so that rustc shows the await at fault. The `Fn`
// supertrait lets a closure's argument types be inferred.
pub trait Handler<P, R, Fut>: Fn(P) -> Fut + Send + Sync + 'static {
    #[doc(hidden)]
    fn __answer(call: Fut) -> impl Future<Output = Answer<R>> + Send + 'static
    where
        Fut: Send;
}

#[diagnostic::do_not_recommend]
impl<F, P, R, Fut> Handler<P, R, Fut> for F
where
    F: Fn(P) -> Fut + Send + Sync + 'static,
    Fut: Future<Output = Answer<R>> + 'static,
{
    fn __answer(call: Fut) -> impl Future<Output = Answer<R>> + Send + 'static
    where
        Fut: Send,
    {
        call
    }
}

/// An `async fn(S, P) -> Answer<R>`, or a closure of that shape. It is implemented for you.
#[diagnostic::on_unimplemented(
    message = "this is not a lookup handler with state `{S}`",
    label = "expected `async fn({S}, Params) -> Answer<Result>`",
    note = "a handler is async, takes its state and then its params by value, and returns `triggers_core::Answer<R>`: \
            `Ok(Some(r))` when found, `Ok(None)` when there is no such record, `Err` when it cannot answer",
    note = "if it takes no state, register it with `.lookup(name, handler)`"
)]
pub trait HandlerWith<S, P, R, Fut>: Fn(S, P) -> Fut + Send + Sync + 'static {
    #[doc(hidden)]
    fn __with(self, state: S) -> impl Handler<P, R, Fut>
    where
        S: Clone + Send + Sync + 'static;
}

#[diagnostic::do_not_recommend]
impl<F, S, P, R, Fut> HandlerWith<S, P, R, Fut> for F
where
    F: Fn(S, P) -> Fut + Send + Sync + 'static,
    Fut: Future<Output = Answer<R>> + 'static,
{
    fn __with(self, state: S) -> impl Handler<P, R, Fut>
    where
        S: Clone + Send + Sync + 'static,
    {
        move |params| self(state.clone(), params)
    }
}
