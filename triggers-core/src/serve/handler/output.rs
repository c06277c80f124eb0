//! What an `async` handler returns: a future, of a `Result` of an `Option`, of the lookup's result,
//! with `LookupError`. Each of those four is a trait, so that each mistake has its own message.

use std::marker::PhantomData;

use futures_util::FutureExt;

use crate::declare::answer::{Answer, LookupError};
use crate::declare::rules::{Decoy, Never};

/// What an `async` handler returns, whatever its error type is.
pub trait Answers<R>: Sized + 'static {
    #[doc(hidden)]
    type Error;

    #[doc(hidden)]
    fn into_answer(self) -> impl Future<Output = Answer<R>> + Send + 'static
    where
        Self: Send + FailsWith<Self::Error>;
}

impl<Fut: IsAsync + 'static, R: 'static> Answers<R> for Fut
where
    Declares<R>: Outcome<Fut::Returns> + SameResult<Found<R, Fut::Returns>, R>,
{
    type Error = <Declares<R> as Outcome<Fut::Returns>>::Error;

    fn into_answer(self) -> impl Future<Output = Answer<R>> + Send + 'static
    where
        Self: Send + FailsWith<Self::Error>,
    {
        self.into_future().map(|returned| match Declares::<R>::into_result(returned) {
            Ok(found) => Ok(found.map(Declares::<R>::as_declared)),
            Err(error) => Err(Self::same(error)),
        })
    }
}

/// A lookup whose result is `R`. A rule that is asked of it, with the handler's type as an
/// argument, infers that type where a closure leaves it open, as `async { todo!() }` does.
#[derive(Debug)]
pub struct Declares<R>(PhantomData<R>);

type Found<R, Returned> = <Declares<R> as Outcome<Returned>>::Found;

/// A future. It has a message of its own, where `Future` would have rustc's.
#[diagnostic::on_unimplemented(
    message = "this handler is not `async`: it returns `{Self}`",
    label = "make it an `async fn`, or a closure that returns an `async` block",
    note = "a handler that blocks is a plain `fn`, registered with `.lookup_blocking(name, state, \
        handler)`"
)]
pub trait IsAsync {
    type Returns;

    fn into_future(self) -> impl Future<Output = Self::Returns> + Send
    where
        Self: Send;
}

#[diagnostic::do_not_recommend]
impl<Fut: Future> IsAsync for Fut {
    type Returns = Fut::Output;

    fn into_future(self) -> impl Future<Output = Fut::Output> + Send
    where
        Self: Send,
    {
        self
    }
}

#[diagnostic::do_not_recommend]
impl<T> IsAsync for T
where
    Decoy<T>: Never,
{
    type Returns = ();

    fn into_future(self) -> impl Future<Output = ()> + Send
    where
        Self: Send,
    {
        std::future::ready(())
    }
}

/// `Returned` is a `Result` of an `Option`.
#[diagnostic::on_unimplemented(
    message = "this handler returns `{Returned}`, and not a `Result` of an `Option`",
    label = "return `Answer<R>`, which is `Result<Option<R>, LookupError>`",
    note = "`Ok(Some(r))` is found, `Ok(None)` is no such record, and `Err` is \"could not \
        answer\""
)]
pub trait Outcome<Returned> {
    type Found;
    type Error;

    fn into_result(returned: Returned) -> Result<Option<Self::Found>, Self::Error>;
}

#[diagnostic::do_not_recommend]
impl<R, Found, E> Outcome<Result<Option<Found>, E>> for Declares<R> {
    type Found = Found;
    type Error = E;

    fn into_result(returned: Result<Option<Found>, E>) -> Result<Option<Found>, E> {
        returned
    }
}

/// `Found` is `R`. With one impl, either is inferred from the other.
#[diagnostic::on_unimplemented(
    message = "this handler answers with `{Found}`, but its lookup is declared with `{R}`",
    label = "return `Answer<{R}>`, or register it as another lookup"
)]
pub trait SameResult<Found, R> {
    fn as_declared(found: Found) -> R;
}

#[diagnostic::do_not_recommend]
impl<R> SameResult<R, R> for Declares<R> {
    fn as_declared(found: R) -> R {
        found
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
