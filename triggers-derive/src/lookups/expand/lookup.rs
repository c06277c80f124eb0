//! The pieces that one method gives to the service's and the client's code.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::Type;

use super::{allowances, docs_or, generated};
use crate::lookups::check::Verdict;
use crate::lookups::model::{Inherited, Method, Service};
use crate::lookups::types;

pub struct Lookup<'a> {
    pub method: &'a Method,
    pub constant: Ident,
    pub params: TokenStream,
    pub result: TokenStream,
    /// The types as they are written, unless the method is refused.
    pub signature: Option<Signature<'a>>,
}

#[derive(Clone, Copy)]
pub struct Signature<'a> {
    pub params: &'a Type,
    pub returns: &'a Type,
}

impl<'a> Lookup<'a> {
    pub fn new(
        service: &Service,
        method: &'a Method,
        verdict: Verdict,
        private: &TokenStream,
    ) -> Self {
        let can_name = |ty: &&Type| service.can_name(method, ty);
        let params = method.arguments().last().map(|argument| &*argument.ty).filter(can_name);
        let returns = method.returns().map(|ty| types::output_of_future(ty).unwrap_or(ty));
        let result = match returns.and_then(types::result_in).filter(can_name) {
            Some(result) => result.to_token_stream(),
            None => returns.filter(can_name).map_or(quote!(()), |ty| result_behind(ty, private)),
        };
        let signature = params.zip(returns).map(|(params, returns)| Signature { params, returns });
        Self {
            method,
            constant: generated(method.constant(), method.ident()),
            params: params.map_or(quote!(()), ToTokens::to_token_stream),
            result,
            signature: signature.filter(|_| verdict == Verdict::Lookup),
        }
    }

    /// The attributes of a statement that is about this lookup.
    pub fn statement_attrs(&self) -> TokenStream {
        let (cfgs, allowed) = (&self.method.inherited.cfgs, allowances(&self.method.inherited));
        quote!(#(#[#cfgs])* #allowed)
    }

    /// The attributes of a public item that stands for this lookup.
    pub fn item_attrs(&self) -> TokenStream {
        let Inherited { docs, deprecations, .. } = &self.method.inherited;
        let docs = docs_or(docs, &format!("The lookup `{}`.", self.method.name()));
        let attrs = self.statement_attrs();
        quote!(#docs #(#[#deprecations])* #attrs)
    }
}

/// The result struct in a return type whose spelling does not show it.
fn result_behind(returns: &Type, private: &TokenStream) -> TokenStream {
    let probe = quote!(#private::Returned::<#returns>);
    quote!(<#returns as #private::Unwrap<{ #probe::IS_RESULT }, { #probe::HAS_OPTION }>>::Inner)
}
