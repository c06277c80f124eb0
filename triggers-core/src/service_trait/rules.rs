//! The refusals of `#[lookups]` that depend on a type. Each is a trait, whose error names the type.

use crate::declare::answer::LookupError;
use crate::declare::record::{CallableParams, CallableResult, LookupParams, LookupResult};
use crate::declare::rules::{Decoy, Never};

macro_rules! rules {
    ($($name:ident: $bound:path { $message:tt, $label:tt $(, $note:tt)* $(,)? })*) => {$(
        #[diagnostic::on_unimplemented(message = $message, label = $label $(, note = $note)*)]
        pub trait $name {
            type Checked;
        }

        #[diagnostic::do_not_recommend]
        impl<T: $bound> $name for T {
            type Checked = T;
        }

        // This never applies. With only one impl to try, rustc would report that impl's bound.
        #[diagnostic::do_not_recommend]
        impl<T> $name for T where Decoy<T>: Never {
            type Checked = T;
        }
    )*};
}

rules! {
    DerivesParams: LookupParams {
        "[missing_derive] `{Self}` cannot be a lookup's params: it does not derive `LookupParams`",
        "take a struct with named fields, and put `#[derive(LookupParams)]` on it",
    }
    DerivesResult: LookupResult {
        "[missing_derive] `{Self}` cannot be a lookup's result: it does not derive `LookupResult`",
        "answer with a struct with named fields, and put `#[derive(LookupResult)]` on it",
    }
    ParamsAreCallable: CallableParams {
        "[not_callable] the trait is `callable`, but its client cannot send `{Self}`",
        "put `#[manifest(callable)]` on `{Self}`, under its `#[derive(LookupParams)]`",
    }
    ResultIsCallable: CallableResult {
        "[not_callable] the trait is `callable`, but its client cannot read `{Self}`",
        "put `#[manifest(callable)]` on `{Self}`, under its `#[derive(LookupResult)]`",
    }
    ConvertsToLookupError: Into<LookupError> {
        "[bad_return] a lookup cannot fail with `{Self}`: it does not convert to `LookupError`",
        "use an error that implements `std::error::Error`, `Send` and `Sync`",
        "or implement `From<{Self}>` for `LookupError`",
    }
}

#[diagnostic::on_unimplemented(
    message = "[bad_return] a lookup cannot return `{Self}`: it must tell \"no such record\" from \
        \"could not answer\"",
    label = "return `Answer<R>`, where `R` is the result struct and `Ok(None)` is no such record",
    note = "with an error type of your own, return `Result<Option<R>, E>`"
)]
pub trait IsAnswer {
    type Checked;
}

#[diagnostic::do_not_recommend]
impl<R, E> IsAnswer for Result<Option<R>, E> {
    type Checked = Self;
}

/// The `R` of an answer, for the next rule to be asked of.
pub trait HasResult {
    type Checked;
}

impl<R, E> HasResult for Result<Option<R>, E> {
    type Checked = R;
}

/// The `E` of an answer, for the next rule to be asked of. Naming `R` also confirms that the type
/// means what its spelling suggested.
pub trait HasError<R> {
    type Checked;
}

impl<R, E> HasError<R> for Result<Option<R>, E> {
    type Checked = E;
}

/// Ends a chain of rules as an expression.
pub trait Passed {
    const OK: () = ();
}

impl<T> Passed for T {}
