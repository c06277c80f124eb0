//! Finds the result struct in a return type that is an alias, or that is wrong.
//!
//! Generated code writes `<T as Unwrap<{ Returned::<T>::IS_RESULT }, { ..::HAS_OPTION }>>::Inner`.
//! That names a type for every `T`, so `Result<Balance, E>` is still known to mean `Balance`.

use std::marker::PhantomData;

#[derive(Debug)]
pub struct Returned<T>(PhantomData<T>);

pub trait ReturnedFallback {
    const IS_RESULT: bool = false;
    const HAS_OPTION: bool = false;
}

impl<T> ReturnedFallback for Returned<T> {}

impl<T, E> Returned<Result<T, E>> {
    pub const IS_RESULT: bool = true;
}

impl<T, E> Returned<Result<Option<T>, E>> {
    pub const HAS_OPTION: bool = true;
}

impl<T> Returned<Option<T>> {
    pub const HAS_OPTION: bool = true;
}

pub trait Unwrap<const IS_RESULT: bool, const HAS_OPTION: bool> {
    type Inner;
}

impl<T, E> Unwrap<true, true> for Result<Option<T>, E> {
    type Inner = T;
}

impl<T, E> Unwrap<true, false> for Result<T, E> {
    type Inner = T;
}

impl<T> Unwrap<false, true> for Option<T> {
    type Inner = T;
}

impl<T> Unwrap<false, false> for T {
    type Inner = T;
}
