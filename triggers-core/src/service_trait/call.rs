//! A call of a trait's lookup.

use std::future::Pending;

use super::{Declared, refused};
use crate::call::client::Client;
use crate::declare::call_error::CallError;
use crate::declare::record::{CallableParams, CallableResult};

impl<P: CallableParams, R: CallableResult> Declared<P, R> {
    pub fn call(
        self,
        client: &Client,
        service: &'static str,
        params: &P,
    ) -> impl Future<Output = Result<Option<R>, CallError>> {
        client.call(service, self.0, params)
    }
}

pub trait CallFallback<P, R>: Sized {
    fn call(self, _: &Client, _: &str, _: &P) -> Pending<Result<Option<R>, CallError>> {
        refused()
    }
}

impl<P, R> CallFallback<P, R> for Declared<P, R> {}
