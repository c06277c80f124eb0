//! Writes the generated code, which is data and calls: the logic lives once, in `triggers-core`.

mod record;
mod scalar;

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::DeriveInput;

use crate::model::{Body, Derive, Direction};
use crate::parse;
use crate::refusal::{Place, Refusal};

pub fn derive(input: &DeriveInput, derive: Derive) -> TokenStream {
    let container = parse::container(input, derive);
    let paths = Paths::new(container.options.krate.as_ref(), derive);
    let items = match parse::body(input, derive, &container) {
        Ok(Body::Record(direction, fields)) => {
            record::expand(&paths, &container, &fields, direction)
        }
        Ok(Body::Newtype(field)) => scalar::newtype(&paths, &container, &field),
        Ok(Body::Enum(variants)) => scalar::unit_enum(&paths, &container, &variants),
        Err(refusal) => stand_in(&paths, input, derive, &refusal),
    };
    let private = &paths.private;
    quote! {
        const _: () = {
            use #private::prelude::*;
            #items
        };
    }
}

/// The names that generated code uses.
struct Paths {
    krate: TokenStream,
    private: TokenStream,
    derived_trait: TokenStream,
    /// The only two bindings, which the runtime's prelude shields from an author's constants.
    input: Ident,
    output: Ident,
}

impl Paths {
    fn new(krate: Option<&syn::Path>, derive: Derive) -> Self {
        let krate = krate.map_or_else(|| quote!(::triggers_core), ToTokens::to_token_stream);
        let name = Ident::new(derive.name(), Span::call_site());
        Self {
            private: quote!(#krate::__private),
            derived_trait: quote!(#krate::#name),
            input: Ident::new("__triggers_input", Span::mixed_site()),
            output: Ident::new("__triggers_output", Span::mixed_site()),
            krate,
        }
    }

    /// A call to a function of the runtime's `judge` module. If it panics, rustc underlines the
    /// call, from its first parenthesis to its last, so those two carry `place`.
    fn judge(&self, place: Place, function: TokenStream, arguments: TokenStream) -> TokenStream {
        let private = &self.private;
        let parenthesized = |tokens, span| {
            let mut group = Group::new(Delimiter::Parenthesis, tokens);
            group.set_span(span);
            group
        };
        let (callee, arguments) = (
            parenthesized(quote!(#private::#function), place.first),
            parenthesized(arguments, place.last),
        );
        quote!(#callee #arguments)
    }

    fn refuse(&self, refusal: &Refusal) -> TokenStream {
        self.judge(refusal.place, quote!(refuse), refusal.message.to_token_stream())
    }
}

/// The refusal, and an impl that keeps the item's uses from failing too.
fn stand_in(paths: &Paths, input: &DeriveInput, derive: Derive, refusal: &Refusal) -> TokenStream {
    let Paths { krate, private, derived_trait, .. } = paths;
    let items = match derive {
        Derive::Scalar => scalar::stand_in_codec(paths),
        Derive::Record(direction) => {
            let codec = stand_in_codec(paths, direction);
            quote! {
                const FIELDS: &'static [#krate::InputField] = &[];
                const __COLUMNS: &'static [#private::Column] = &[];
                #codec
            }
        }
    };
    let ident = &input.ident;
    let (generics, arguments, where_clause) = input.generics.split_for_impl();
    let bounds = where_clause.into_iter().flat_map(|clause| &clause.predicates);
    // `for<..>` defers a bound that the item may not meet.
    quote! {
        #refusal
        impl #generics #derived_trait for #ident #arguments where #(#bounds,)* for<'__any> Self: ::core::marker::Sized + 'static { #items }
    }
}

fn stand_in_codec(paths: &Paths, direction: Direction) -> TokenStream {
    let signature = record::codec_signature(paths, direction, &quote!(_));
    quote!(#signature { ::core::unreachable!() })
}
