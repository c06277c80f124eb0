//! The shapes that a handler may have. These traits exist for their error messages: each part of a
//! shape is a trait of its own, so that rustc can say which part is wrong.
//!
//! The impls with `Decoy` never apply. They are there for the reason that `rules::Flat` gives:
//! without them, rustc would report a bound of the real impl, in its own words.

use futures_util::TryFutureExt;

use crate::answer::{Answer, LookupError};
use crate::rules::{Decoy, Never};

/// An `async fn(P) -> Answer<R>`, or a closure of that shape. It is implemented for you.
#[diagnostic::on_unimplemented(
    message = "`lookup` cannot call this with a lookup's params alone: it is state, takes state, \
        or is an `async move` closure that captures state",
    label = "to give a handler state, register it with `.lookup_with(name, state, handler)`",
    note = "a handler takes one params struct by value, even an empty one"
)]
// Registration asks for `Fut: Send` by itself, so that rustc shows the await at fault. The `Fn`
// supertrait lets a closure's argument types be inferred.
pub trait Handler<P, R, Fut>: Fn(P) -> Fut + Send + Sync + 'static {
    #[doc(hidden)]
    fn __answer(call: Fut) -> impl Future<Output = Answer<R>> + Send + 'static
    where
        Fut: Send;
}

impl<F, P, R, Fut> Handler<P, R, Fut> for F
where
    F: TakesParams<P, Fut> + Send + Sync + 'static,
    Fut: Answers<R> + FailsWith<Fut::Error>,
{
    fn __answer(call: Fut) -> impl Future<Output = Answer<R>> + Send + 'static
    where
        Fut: Send,
    {
        call.into_answer()
    }
}

/// An `async fn(S, P) -> Answer<R>`, or a closure of that shape. It is implemented for you.
#[diagnostic::on_unimplemented(
    message = "`lookup_with` cannot call this with its state and then the params: the arguments \
        are swapped or missing, or the state is of another type",
    label = "write `.lookup_with(name, state, handler)`, with `async fn(State, Params)`",
    note = "the state given here is `{S}`",
    note = "a handler that takes no state is registered with `.lookup(name, handler)`",
    note = "an `async move` closure cannot capture anything; put what it needs in the state"
)]
pub trait HandlerWith<S, P, R, Fut>: Fn(S, P) -> Fut + Send + Sync + 'static {
    #[doc(hidden)]
    fn __with(self, state: S) -> impl Handler<P, R, Fut>
    where
        S: Clone + Send + Sync + 'static;
}

impl<F, S, P, R, Fut> HandlerWith<S, P, R, Fut> for F
where
    F: TakesStateAndParams<S, P, Fut> + Send + Sync + 'static,
    Fut: Answers<R> + FailsWith<Fut::Error>,
{
    fn __with(self, state: S) -> impl Handler<P, R, Fut>
    where
        S: Clone + Send + Sync + 'static,
    {
        move |params| self(state.clone(), params)
    }
}

/// A plain `fn(S, P) -> Answer<R>`, or a closure of that shape. It is implemented for you.
#[diagnostic::on_unimplemented(
    message = "`lookup_blocking` needs a plain `fn({S}, Params) -> Answer<R>`, and this is not one",
    label = "if its error type is not `LookupError`, register it with `try_lookup_blocking`",
    note = "a blocking handler takes the state and then the params, and is not `async`"
)]
pub trait BlockingHandler<S, P, R>: Fn(S, P) -> Answer<R> + Send + Sync + 'static {}

impl<F, S, P, R> BlockingHandler<S, P, R> for F where
    F: TakesStateAndParams<S, P, Answer<R>> + Send + Sync + 'static
{
}

/// A function of a lookup's params alone.
pub trait TakesParams<P, Out>: Fn(P) -> Out {}

#[diagnostic::do_not_recommend]
impl<F: Fn(P) -> Out, P, Out> TakesParams<P, Out> for F {}

#[diagnostic::do_not_recommend]
impl<F: Fn(P) -> Out + ?Sized, P, Out> TakesParams<P, Out> for F where Decoy<F>: Never {}

/// A function of some state, and then a lookup's params.
pub trait TakesStateAndParams<S, P, Out>: Fn(S, P) -> Out {}

#[diagnostic::do_not_recommend]
impl<F: Fn(S, P) -> Out, S, P, Out> TakesStateAndParams<S, P, Out> for F {}

#[diagnostic::do_not_recommend]
impl<F: Fn(S, P) -> Out + ?Sized, S, P, Out> TakesStateAndParams<S, P, Out> for F where
    Decoy<F>: Never
{
}

/// What an `async` handler returns, whatever its error type is.
#[diagnostic::on_unimplemented(
    message = "this handler must be `async` and return `Answer<{R}>`, but it returns `{Self}`",
    label = "make it an `async fn` that returns `Answer<{R}>`",
    note = "`Ok(Some(r))` is found, `Ok(None)` is no such record, and `Err` is \"could not \
        answer\"",
    note = "a handler that blocks is a plain `fn`, registered with `.lookup_blocking(name, state, \
        handler)`"
)]
pub trait Answers<R>: Sized + 'static {
    #[doc(hidden)]
    type Error;

    #[doc(hidden)]
    fn into_answer(self) -> impl Future<Output = Answer<R>> + Send + 'static
    where
        Self: Send + FailsWith<Self::Error>;
}

#[diagnostic::do_not_recommend]
impl<Fut, R: 'static, E: 'static> Answers<R> for Fut
where
    Fut: Future<Output = Result<Option<R>, E>> + 'static,
{
    type Error = E;

    fn into_answer(self) -> impl Future<Output = Answer<R>> + Send + 'static
    where
        Self: Send + FailsWith<E>,
    {
        self.map_err(Self::same)
    }
}

#[diagnostic::do_not_recommend]
impl<T: 'static, R: 'static> Answers<R> for T
where
    Decoy<T>: Never,
{
    type Error = ();

    #[expect(clippy::manual_async_fn, reason = "the future must not hold `self`")]
    fn into_answer(self) -> impl Future<Output = Answer<R>> + Send + 'static
    where
        Self: Send + FailsWith<Self::Error>,
    {
        async { Ok(None) }
    }
}

/// Checks [`ErrorOfHandler`] only after [`Answers`] has inferred the error type. Otherwise rustc
/// would infer that type from the only impl, and show the less helpful message of `Answers`.
pub trait FailsWith<E> {
    #[doc(hidden)]
    fn same(error: E) -> LookupError;
}

impl<Fut, E> FailsWith<E> for Fut
where
    LookupError: ErrorOfHandler<E>,
{
    fn same(error: E) -> LookupError {
        <LookupError as ErrorOfHandler<E>>::same(error)
    }
}

/// `E` is `LookupError`. With one impl, a closure that never names its error type still has one.
#[diagnostic::on_unimplemented(
    message = "this handler's error type is `{E}`, and not `LookupError`",
    label = "register it with `try_lookup` or `try_lookup_with`, which take any error type",
    note = "or return `Answer<R>`, in which `?` converts any error"
)]
pub trait ErrorOfHandler<E> {
    #[doc(hidden)]
    fn same(error: E) -> Self;
}

#[diagnostic::do_not_recommend]
impl ErrorOfHandler<LookupError> for LookupError {
    fn same(error: Self) -> Self {
        error
    }
}
