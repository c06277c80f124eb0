//! `WalletService`, for a trait `Wallet`: the name, the constants, the manifest and the builder.

use proc_macro2::TokenStream;
use quote::quote;

use super::lookup::Lookup;
use super::{Context, generated};
use crate::lookups::check::is_valid_name;

/// Stands in for a name that is missing or refused.
const REFUSED: &str = "refused";

pub fn item(Context { service, .. }: &Context) -> TokenStream {
    let (vis, trait_ident) = (&service.header.vis, &service.header.ident);
    let ident = generated(service.service_ident(), trait_ident);
    let docs = format!("The service that [`{trait_ident}`] declares.");
    let deprecations = &service.inherited.deprecations;
    quote! {
        #[doc = #docs]
        #(#[#deprecations])*
        #[derive(::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug)]
        #vis struct #ident;
    }
}

pub fn methods(context: &Context) -> TokenStream {
    let Context { service, lookups, krate, private } = context;
    let ident = generated(service.service_ident(), &service.header.ident);
    let name = service.options.name.as_ref().map_or(REFUSED, |name| &name.text);
    let constants = lookups.iter().map(|lookup| constant(lookup, krate));
    let declarations = lookups.iter().filter(|lookup| lookup.signature.is_some()).map(|lookup| {
        let (attrs, constant) = (lookup.statement_attrs(), &lookup.constant);
        quote!(#attrs { builder = #private::Declared(Self::#constant).declare(builder); })
    });
    let builders = builders(context);
    quote! {
        impl #ident {
            #(#constants)*

            /// The service's name, as it stands in subjects and manifests.
            #[must_use]
            pub const fn name() -> &'static ::core::primitive::str {
                #name
            }

            /// What the service advertises. It needs no handler, no state and no runtime.
            ///
            /// # Errors
            ///
            /// As `ManifestBuilder::build` does.
            pub fn manifest()
                -> ::core::result::Result<#krate::Manifest, #krate::manifest::BuildError>
            {
                let mut builder = #krate::Manifest::builder(Self::name());
                #(#declarations)*
                builder.build()
            }
        }
        #private::if_service! { #builders }
    }
}

fn constant(lookup: &Lookup, krate: &TokenStream) -> TokenStream {
    let Lookup { method, constant, params, result, .. } = lookup;
    let name = Some(method.name()).filter(|name| is_valid_name(name));
    let (name, attrs) = (name.as_deref().unwrap_or(REFUSED), lookup.item_attrs());
    quote! {
        #attrs
        pub const #constant: #krate::Lookup<#params, #result> = #krate::Lookup::new(#name);
    }
}

fn builders(context: &Context) -> TokenStream {
    let Context { service, lookups, krate, private } = context;
    let trait_ident = generated(service.header.ident.clone(), &service.header.ident);
    let ident = generated(service.service_ident(), &trait_ident);
    // A generic trait is refused, and cannot be named without its arguments.
    let bound = if service.header.generics.params.is_empty() {
        quote!(#trait_ident)
    } else {
        quote!(::core::any::Any)
    };
    let registrations = lookups.iter().filter_map(|lookup| {
        let returns = lookup.signature?.returns;
        let (attrs, constant) = (lookup.statement_attrs(), &lookup.constant);
        let method = lookup.method.ident();
        let register = match lookup.method.item.sig.asyncness {
            Some(_) => quote!(register),
            None => quote!(register_blocking),
        };
        Some(quote! {
            #attrs {
                builder = #private::Declared(#ident::#constant)
                    .returning::<#returns>()
                    .#register(builder, &handlers, <__Handlers as #trait_ident>::#method);
            }
        })
    });
    quote! {
        fn __register<__Handlers: #bound + ?::core::marker::Sized>(
            handlers: #private::Arc<__Handlers>,
        ) -> #krate::ServiceBuilder {
            let mut builder = #krate::Service::builder(#ident::name());
            #(#registrations)*
            builder
        }

        impl #ident {
            /// Starts the service, with each lookup registered. Add any layers, and call `build`.
            pub fn builder(handlers: impl #bound) -> #krate::ServiceBuilder {
                __register(#private::Arc::new(handlers))
            }

            /// As [`builder`](Self::builder), for handlers that the program goes on using.
            pub fn builder_from_arc(
                handlers: #private::Arc<impl #bound + ?::core::marker::Sized>,
            ) -> #krate::ServiceBuilder {
                __register(handlers)
            }
        }
    }
}
