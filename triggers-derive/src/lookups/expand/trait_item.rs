//! The trait itself, with what running its methods as tasks needs.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{TraitItem, TraitItemFn, parse_quote};

use crate::lookups::check::Verdict;
use crate::lookups::model::{Method, Service};

pub fn expand(service: &Service, verdicts: &[Verdict]) -> TokenStream {
    let mut item = service.header.clone();
    item.supertraits.push(parse_quote!(::core::marker::Send));
    item.supertraits.push(parse_quote!(::core::marker::Sync));
    if item.generics.lifetimes().next().is_none() {
        item.supertraits.push(parse_quote!('static));
    }
    item.items.clone_from(&service.others);
    for (method, verdict) in service.methods.iter().zip(verdicts) {
        item.items.extend(match verdict {
            Verdict::Lookup | Verdict::SameConstant => Some(sendable(method)),
            Verdict::StandIn => Some(TraitItem::Fn(as_written(method))),
            Verdict::SameMethod => None,
        });
    }
    item.to_token_stream()
}

/// An `async fn` cannot promise a future that is `Send`. An impl may still be written as one.
fn sendable(method: &Method) -> TraitItem {
    let mut item = method.item.clone();
    if let (Some(_), Some(returns)) = (item.sig.asyncness.take(), method.returns()) {
        let future = quote!(impl ::core::future::Future<Output = #returns> + ::core::marker::Send);
        item.sig.output =
            syn::ReturnType::Type(Default::default(), Box::new(syn::Type::Verbatim(future)));
    }
    TraitItem::Fn(item)
}

/// A refused method, less what rustc would report a second time.
fn as_written(method: &Method) -> TraitItemFn {
    let mut item = method.item.clone();
    item.sig.constness = None;
    if item.sig.asyncness.is_some() {
        item.attrs.push(parse_quote!(#[allow(async_fn_in_trait)]));
    }
    item
}
