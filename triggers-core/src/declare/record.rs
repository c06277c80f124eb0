//! The traits that a lookup's two structs derive.

use crate::declare::call_error::CallError;
use crate::declare::wire::{InputField, ReplyError, RequestError};

/// A lookup's params: their declaration, and the decoder that agrees with it.
///
/// Implement it with [`#[derive(LookupParams)]`](macro@crate::LookupParams).
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a lookup's params: it does not derive `LookupParams`",
    label = "takes `{Self}` as its params",
    note = "params are one struct with named fields, taken by value; put \
        `#[derive(LookupParams)]` on it"
)]
pub trait LookupParams: Sized + 'static {
    /// The declared params, in declaration order.
    const FIELDS: &'static [InputField];

    /// Decodes a whole request body, `{"params":{..}}`.
    ///
    /// # Errors
    ///
    /// If the body is not JSON, or a declared param is missing, repeated or of the wrong type.
    fn from_request(body: &[u8]) -> Result<Self, RequestError>;
}

/// A lookup's result: its declaration, and the encoder that agrees with it.
///
/// Implement it with [`#[derive(LookupResult)]`](macro@crate::LookupResult).
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a lookup's result: it does not derive `LookupResult`",
    label = "answers with `{Self}`",
    note = "a result is one struct with named fields; put `#[derive(LookupResult)]` on it",
    note = "`Answer<R>` already holds an `Option`, and a lookup cannot answer with a list"
)]
pub trait LookupResult: 'static {
    /// The declared result fields, in declaration order.
    const FIELDS: &'static [InputField];

    /// Encodes a whole reply, `{"found":true,"fields":{..}}`.
    ///
    /// # Errors
    ///
    /// If a value cannot be sent as its declared type, such as a NaN or an int above `i64::MAX`.
    fn to_reply(&self) -> Result<Vec<u8>, ReplyError>;
}

/// Params that a caller can send. `#[manifest(callable)]` on the struct implements it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be sent as a call's params: it is not `callable`",
    label = "put `#[manifest(callable)]` on `{Self}`, under its `#[derive(LookupParams)]`"
)]
pub trait CallableParams: LookupParams {
    /// Encodes a whole request body, `{"params":{..}}`.
    ///
    /// # Errors
    ///
    /// If a value cannot be sent as its declared type. [`CallError::param`] names it.
    fn to_request(&self) -> Result<Vec<u8>, CallError>;
}

/// A result that a caller can read. `#[manifest(callable)]` on the struct implements it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be read as a call's result: it is not `callable`",
    label = "put `#[manifest(callable)]` on `{Self}`, under its `#[derive(LookupResult)]`"
)]
pub trait CallableResult: LookupResult + Sized {
    /// Decodes a whole reply. `None` is "no such record".
    ///
    /// # Errors
    ///
    /// If the reply is an error, breaks the contract, or does not have the declared fields.
    fn from_reply(body: &[u8]) -> Result<Option<Self>, CallError>;
}
