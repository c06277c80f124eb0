//! Writes the generated code, which is data and calls: the logic lives once, in `triggers-core`.

mod newtype;
mod paths;
mod record;
mod rules;
mod unit_enum;

use proc_macro2::TokenStream;
use quote::quote;
use syn::DeriveInput;

use self::paths::Paths;
use crate::model::{Body, Container, Derive};
use crate::refusal::Refusal;
use crate::{check, parse};

pub fn derive(input: &DeriveInput, derive: Derive) -> TokenStream {
    let container = parse::container(input, derive);
    let paths = Paths::new(container.options.krate.as_ref(), derive);
    let refuse = |refusals: &[Refusal]| stand_in(&paths, &container, derive, refusals);
    let items = match parse::body(input, derive, &container) {
        Ok(Body::Record(direction, fields)) => {
            record::expand(&paths, &container, &fields, direction)
        }
        Ok(Body::Newtype(newtype)) => match check::newtype(&container, &newtype) {
            None => newtype::expand(&paths, &container, &newtype),
            Some(refusal) => refuse(&[refusal]),
        },
        Ok(Body::Enum(variants)) => match &check::variants(&container, &variants)[..] {
            [] => unit_enum::expand(&paths, &container, &variants),
            refusals => refuse(refusals),
        },
        Err(refusal) => refuse(&[refusal]),
    };
    let private = &paths.private;
    quote! {
        const _: () = {
            use #private::prelude::*;
            #items
        };
    }
}

/// The refusals, and impls that keep the item's uses from failing too.
fn stand_in(
    paths: &Paths,
    container: &Container,
    derive: Derive,
    refusals: &[Refusal],
) -> TokenStream {
    let Paths { krate, private, derived_trait, .. } = paths;
    let ident = container.ident;
    let (generics, arguments, where_clause) = container.generics.split_for_impl();
    let bounds = where_clause.into_iter().flat_map(|clause| &clause.predicates);
    // `for<..>` defers a bound that the item may not meet.
    let for_item = quote! {
        for #ident #arguments where #(#bounds,)* for<'__any> Self: ::core::marker::Sized + 'static
    };
    let Derive::Record(direction) = derive else {
        return quote! {
            #(#refusals)*
            impl #generics #derived_trait #for_item {
                type __Limits = #private::Limits;

                const __CODEC: #private::Codec<Self> = #private::Codec::EXCUSED;
            }
        };
    };
    let record::Halves { answering, calling_trait, calling } =
        record::Halves::stand_in(paths, direction);
    let callable = container
        .options
        .callable
        .then(|| quote!(impl #generics #calling_trait #for_item { #calling }));
    quote! {
        #(#refusals)*
        impl #generics #derived_trait #for_item {
            const FIELDS: &'static [#krate::InputField] = &[];
            #answering
        }
        #callable
    }
}
