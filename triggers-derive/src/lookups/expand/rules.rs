//! Asks rustc about each lookup's types, so that a mistake is one error on the type at fault.
//!
//! Each rule is a trait with the type `Checked`, and the next rule is asked of that type. So
//! `<<P as DerivesParams>::Checked as ParamsAreCallable>::Checked` stops at the first that fails.

use std::collections::HashSet;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};

use super::Context;
use super::lookup::{Lookup, Signature};
use crate::lookups::types;
use crate::refusal::Place;

pub fn ask(context: &Context) -> TokenStream {
    let (mut statements, mut asked) = (Vec::new(), HashSet::new());
    for lookup in &context.lookups {
        let Some(signature) = lookup.signature else { continue };
        let (attrs, cfgs) = (lookup.statement_attrs(), &lookup.method.inherited.cfgs);
        let condition = quote!(#(#cfgs)*).to_string();
        // A struct that several lookups share is one mistake.
        for question in questions(context, lookup, signature) {
            let text = question.to_string();
            let is_settled = asked.contains(&(String::new(), text.clone()));
            if !is_settled && asked.insert((condition.clone(), text)) {
                statements.push(quote!(#attrs let () = #question;));
            }
        }
    }
    quote!(fn __rules() { #(#statements)* })
}

fn questions(context: &Context, lookup: &Lookup, signature: Signature) -> [TokenStream; 3] {
    let (Signature { params, returns }, result) = (signature, &lookup.result);
    let (private, callable) = (&context.private, context.service.options.callable);

    let params = Question::about(params, private).then(quote!(DerivesParams));
    let answer = Question::about(returns, private).then(quote!(IsAnswer));
    let error = answer.clone().then(quote!(HasError<#result>)).then(quote!(ConvertsToLookupError));
    let result = match types::result_in(returns) {
        Some(result) => Question::about(result, private),
        None => answer.then(quote!(HasResult)),
    };
    let result = result.then(quote!(DerivesResult));
    if callable {
        let params = params.then(quote!(ParamsAreCallable));
        [params, result.then(quote!(ResultIsCallable)), error].map(Question::into_expression)
    } else {
        [params, result, error].map(Question::into_expression)
    }
}

#[derive(Clone)]
struct Question<'a> {
    ty: TokenStream,
    place: Place,
    private: &'a TokenStream,
}

impl<'a> Question<'a> {
    fn about(ty: &impl ToTokens, private: &'a TokenStream) -> Self {
        Self { ty: ty.to_token_stream(), place: Place::of(ty), private }
    }

    /// rustc may report a failure at each path around the type. They all span the author's type
    /// here, so those errors are the same, and it shows one.
    fn then(self, rule: TokenStream) -> Self {
        let Self { ty, place, private } = &self;
        let opening = quote_spanned!(place.first=> <);
        let closing = quote_spanned!(place.last=> ::Checked);
        Self { ty: quote!(#opening #ty as #private::#rule> #closing), ..self }
    }

    /// As the type of a `let`, clippy would take it for the author's, and find it too complex.
    fn into_expression(self) -> TokenStream {
        let Self { ty, place, private } = self;
        let opening = quote_spanned!(place.first=> <);
        let closing = quote_spanned!(place.last=> ::OK);
        quote!(#opening #ty as #private::Passed> #closing)
    }
}
