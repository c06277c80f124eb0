//! Writes the trait, its `Service` type and its `Client` type. They only call `triggers-core`.
//!
//! All of it compiles whatever the mistakes are, so that a refusal is the only error.

mod client;
mod lookup;
mod rules;
mod service;
mod trait_item;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::Meta;

use self::lookup::Lookup;
use super::check::{Findings, Verdict};
use super::model::{Inherited, Service};

/// What each part of the expansion is written from.
struct Context<'a> {
    service: &'a Service,
    lookups: Vec<Lookup<'a>>,
    krate: TokenStream,
    private: TokenStream,
}

pub fn service(service: &Service, findings: &Findings) -> TokenStream {
    let krate = service.options.krate.as_ref();
    let krate = krate.map_or_else(|| quote!(::triggers_core), ToTokens::to_token_stream);
    let private = quote!(#krate::__lookups);
    let lookups = (service.methods.iter().zip(&findings.verdicts))
        .filter(|(_, verdict)| matches!(verdict, Verdict::Lookup | Verdict::StandIn))
        .map(|(method, &verdict)| Lookup::new(service, method, verdict, &private));
    let context = Context { service, lookups: lookups.collect(), krate, private };

    let refusals = &findings.refusals;
    let conditional =
        findings.conditional.iter().map(|(cfgs, refusal)| quote!(#(#[#cfgs])* #refusal));
    let trait_item = trait_item::expand(service, &findings.verdicts);
    let (service_type, service_impl) = (service::item(&context), service::methods(&context));
    let (client_type, client_impl) = (client::item(&context), client::methods(&context));
    let (rules, allowed) = (rules::ask(&context), allowances(&service.inherited));
    let private = &context.private;
    quote! {
        #(#refusals)*
        #(#conditional)*
        #trait_item
        #service_type
        #client_type
        #allowed
        const _: () = {
            use #private::prelude::*;
            #rules
            #service_impl
            #client_impl
        };
    }
}

/// The lints that are allowed in code that uses an item. It may use one that is deprecated.
fn allowances(inherited: &Inherited) -> TokenStream {
    let Inherited { allowed_lints, deprecations, .. } = inherited;
    let deprecated = (!deprecations.is_empty()).then(|| quote!(#[allow(deprecated)]));
    quote!(#(#[#allowed_lints])* #deprecated)
}

/// The author's docs, or else `fallback`, so that `missing_docs` points only at their own item.
fn docs_or(docs: &[Meta], fallback: &str) -> TokenStream {
    let has_text = docs.iter().any(|doc| matches!(doc, Meta::NameValue(_)));
    let fallback = (!has_text).then(|| quote!(#[doc = #fallback]));
    quote!(#fallback #(#[#docs])*)
}

/// An identifier that an editor traces to `origin`, but that lints know to be generated.
fn generated(mut ident: Ident, origin: &Ident) -> Ident {
    ident.set_span(Span::call_site().located_at(origin.span()));
    ident
}
