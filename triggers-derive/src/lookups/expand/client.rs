//! `WalletClient`, for a `callable` trait `Wallet`.

use proc_macro2::TokenStream;
use quote::quote;

use super::lookup::Lookup;
use super::{Context, generated};
use crate::lookups::model::Service;

fn is_wanted(service: &Service) -> bool {
    service.options.callable || service.options.are_malformed
}

pub fn item(Context { service, krate, private, .. }: &Context) -> Option<TokenStream> {
    let (vis, trait_ident) = (&service.header.vis, &service.header.ident);
    let ident = generated(service.client_ident(), trait_ident);
    let docs = format!("Calls the lookups of [`{trait_ident}`]. Cloning it is cheap.");
    let deprecations = &service.inherited.deprecations;
    is_wanted(service).then(|| {
        quote! {
            #private::if_client! {
                #[doc = #docs]
                #(#[#deprecations])*
                #[derive(::core::clone::Clone, ::core::fmt::Debug)]
                #vis struct #ident {
                    client: #krate::Client,
                }
            }
        }
    })
}

pub fn methods(context: &Context) -> Option<TokenStream> {
    let Context { service, lookups, krate, private } = context;
    let ident = generated(service.client_ident(), &service.header.ident);
    let lookups = lookups.iter().filter(|lookup| !lookup.method.is_named_new());
    let methods = lookups.map(|lookup| method(context, lookup));
    is_wanted(service).then(|| {
        quote! {
            #private::if_client! {
                impl #ident {
                    /// Calls through `client`, with its limits, its breakers and its hooks.
                    #[must_use]
                    pub const fn new(client: #krate::Client) -> Self {
                        Self { client }
                    }

                    #(#methods)*
                }
            }
        }
    })
}

fn method(Context { service, krate, private, .. }: &Context, lookup: &Lookup) -> TokenStream {
    let Lookup { method, constant, params, result, .. } = lookup;
    let (attrs, ident) = (lookup.item_attrs(), generated(method.ident().clone(), method.ident()));
    let service = generated(service.service_ident(), method.ident());
    let future = quote! {
        impl ::core::future::Future<
            Output = ::core::result::Result<::core::option::Option<#result>, #krate::CallError>,
        >
    };
    if lookup.signature.is_none() {
        let arguments =
            method.arguments().into_iter().map(|_| quote!(_: impl ::core::marker::Sized));
        return quote! {
            #attrs
            pub fn #ident(&self, #(#arguments),*) -> #future { ::core::future::pending() }
        };
    }
    quote! {
        #attrs
        #[inline]
        pub fn #ident(&self, params: &#params) -> #future {
            #private::Declared(#service::#constant).call(&self.client, #service::name(), params)
        }
    }
}
