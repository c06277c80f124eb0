//! The shapes that a handler may have. These traits exist for their error messages: each part of a
//! shape is a trait of its own, so that rustc can say which part is wrong.
//!
//! The impls with `Decoy` never apply. They are there for the reason that `rules::Flat` gives:
//! without them, rustc would report a bound of the real impl, in its own words.

mod output;

pub use output::{Answers, ErrorOfHandler, FailsWith};

use crate::declare::answer::Answer;
use crate::declare::rules::{Decoy, Never};

/// An `async fn(P) -> Answer<R>`, or a closure of that shape. It is implemented for you.
#[diagnostic::on_unimplemented(
    message = "`lookup` needs a handler whose only input is its params",
    label = "to give a handler state, register it with `.lookup_with(name, state, handler)`",
    note = "what an `async move` closure captures is state too",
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
    message = "`lookup_with` needs a handler that takes its state, `{S}`, and then its params",
    label = "take the state first, and by value: `async fn(state: {S}, params: Params)`",
    note = "the order here is `.lookup_with(name, state, handler)`; with no state, write \
        `.lookup(name, handler)`",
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
    label = "a plain `fn` that takes the state by value, and returns `Answer<R>`, goes here",
    note = "if it is `async`, register it with `lookup_with`",
    note = "if its error type is not `LookupError`, register it with `try_lookup_blocking`"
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
