//! Writes the generated code, which is data and calls: the logic lives once, in `triggers-core`.

mod enums;
mod judge;
mod newtype;
mod paths;
mod record;
mod scalar;

use proc_macro2::TokenStream;
use quote::quote;
use syn::DeriveInput;

use self::paths::Paths;
use crate::model::{Body, Container, Derive};
use crate::refusal::Refusal;
use crate::{check, parse};

pub fn derive(mut input: DeriveInput, derive: Derive) -> TokenStream {
    if derive == Derive::Scalar {
        // Its route is chosen outside any impl, where `Self` has no meaning.
        serde_derive_internals::replace_receiver(&mut input);
    }
    let container = parse::container(&input, derive);
    let paths = Paths::new(container.options.krate.as_ref(), derive);
    let refuse = |refusals: &[Refusal]| stand_in(&paths, &container, derive, refusals);
    let items = match parse::body(&input, derive, &container) {
        Ok(Body::Record(direction, fields)) => {
            record::expand(&paths, &container, &fields, direction)
        }
        Ok(Body::Newtype(newtype)) => match check::newtype(&container, &newtype) {
            None => newtype::expand(&paths, &container, &newtype),
            Some(refusal) => refuse(&[refusal]),
        },
        Ok(Body::OtherStruct(place)) => match check::other_struct(&container, place) {
            None => scalar::Scalar::of_any_shape(&container, place, "OneValue")
                .expand(&paths, &container),
            Some(refusal) => refuse(&[refusal]),
        },
        Ok(Body::Enum(variants)) => match &check::variants(&container, &variants)[..] {
            [] => enums::expand(&paths, &container, &variants),
            refusals => refuse(refusals),
        },
        Err(refusal) => refuse(&[refusal]),
    };
    let krate = &paths.krate;
    let allow = container.allows_deprecated.then(|| quote!(#[allow(deprecated)]));
    quote! {
        #allow
        const _: () = {
            use #krate::__private::prelude::*;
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
    let Derive::Record(direction) = derive else {
        let impls = scalar::Scalar::stand_in().expand(paths, container);
        return quote!(#(#refusals)* #impls);
    };
    let Paths { krate, derived_trait, .. } = paths;
    let (generics, for_item) = paths::impl_parts(container);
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
