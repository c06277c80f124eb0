//! A lookup as one typed value.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

/// A lookup's name, joined with its params `P` and its result `R`.
///
/// A service, its manifest and its callers can all share one constant, and then cannot disagree.
///
/// ```
/// use triggers_core::{Lookup, LookupParams, LookupResult};
///
/// #[derive(LookupParams)]
/// pub struct BalanceParams { pub player_id: String }
///
/// #[derive(LookupResult)]
/// pub struct Balance { pub cents: i64 }
///
/// pub const BALANCE: Lookup<BalanceParams, Balance> = Lookup::new("balance");
/// ```
pub struct Lookup<P, R> {
    name: &'static str,
    types: PhantomData<fn(P) -> R>,
}

impl<P, R> Lookup<P, R> {
    /// Names a lookup.
    ///
    /// # Panics
    ///
    /// Unless the name is 1 to 128 of `A-Za-z0-9_-`. In a constant, that is a compile error.
    #[track_caller]
    pub const fn new(name: &'static str) -> Self {
        assert!(
            is_valid_name(name),
            "[bad_name] a lookup's name is part of a NATS subject, so use 1 to 128 of `A-Z`, \
             `a-z`, `0-9`, `_` and `-`"
        );
        Self { name, types: PhantomData }
    }

    /// The name, as it stands in subjects and manifests.
    pub const fn name(self) -> &'static str {
        self.name
    }
}

// Derived impls would ask the same of `P` and `R`.
impl<P, R> Clone for Lookup<P, R> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P, R> Copy for Lookup<P, R> {}

impl<P, R> fmt::Debug for Lookup<P, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Lookup").field(&self.name).finish()
    }
}

/// Names a lookup that takes `P` and answers with `R`: a [`Lookup<P, R>`], or plain text.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not name a lookup that takes `{P}` and answers with `{R}`",
    label = "use a `Lookup` of those two types, or a plain name"
)]
pub trait LookupName<P, R> {
    /// The name, as it stands in subjects and manifests.
    fn into_name(self) -> Cow<'static, str>;
}

#[diagnostic::do_not_recommend]
impl<P, R> LookupName<P, R> for Lookup<P, R> {
    fn into_name(self) -> Cow<'static, str> {
        self.name.into()
    }
}

#[diagnostic::do_not_recommend]
impl<P, R, T: Into<String>> LookupName<P, R> for T {
    fn into_name(self) -> Cow<'static, str> {
        Cow::Owned(self.into())
    }
}

/// Whether `name` may name a service or a lookup: `[A-Za-z0-9_-]{1,128}`.
///
/// NATS itself would take `*`, `>` and dots, and read them as wildcards and separators.
pub(crate) const fn is_valid_name(name: &str) -> bool {
    let mut rest = name.as_bytes();
    while let [b'A'..=b'Z' | b'a'..=b'z' | b'0'..=b'9' | b'_' | b'-', after @ ..] = rest {
        rest = after;
    }
    rest.is_empty() && matches!(name.len(), 1..=128)
}
