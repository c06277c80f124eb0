//! The impls that every `LookupScalar` gets. They name its route, and the runtime does the rest.

use proc_macro2::TokenStream;
use quote::quote;

use super::judge;
use super::paths::{Paths, impl_parts};
use crate::model::{Container, Conversion};
use crate::refusal::Place;

/// How a scalar travels: the parts of the runtime's `Chosen`, and what goes with them.
pub struct Scalar {
    /// The route of the scalar as a whole.
    pub whole: TokenStream,
    /// The route of the value inside it.
    pub inside: TokenStream,
    pub choice: Choice,
    pub value: Option<Value>,
    /// More bounds and constants for its `impl LookupScalar`.
    pub bounds: TokenStream,
    pub constants: TokenStream,
}

/// Which of its routes a scalar takes.
pub enum Choice {
    /// One of the runtime's constants, such as `INNER`.
    Known(TokenStream),
    /// A constant of the runtime's `Choice`, and the questions that report its refusals.
    Computed { choice: TokenStream, questions: Vec<TokenStream> },
}

impl Choice {
    /// A choice whose refusal underlines `place`.
    pub fn computed(container: &Container, place: Place, choice: TokenStream) -> Self {
        let question = judge::ask(container.ident, place, 0, &quote!(__CHOICE.of_type));
        Self::Computed { choice, questions: vec![question] }
    }
}

/// The value inside a newtype.
pub struct Value {
    pub ty: TokenStream,
    /// The newtype, built from the value in the `input` binding.
    pub wrapped: TokenStream,
    /// The value inside `self`.
    pub unwrapped: TokenStream,
}

impl Scalar {
    pub fn new(whole: TokenStream, inside: TokenStream, choice: Choice) -> Self {
        let (bounds, constants) = (TokenStream::new(), TokenStream::new());
        Self { whole, inside, choice, value: None, bounds, constants }
    }

    /// For a scalar that is refused.
    pub fn stand_in() -> Self {
        Self::new(quote!(()), quote!(()), Choice::Known(quote!(__rules::REFUSED)))
    }

    /// For a scalar that travels through its own `serde` or `display`. If it has neither option,
    /// it is refused at `place`, with the refusal `otherwise` unless it has serde impls.
    pub fn of_any_shape(container: &Container, place: Place, otherwise: &str) -> Self {
        let (ident, conversion) = (container.ident, &container.options.conversion);
        let whole = judge::route(conversion);
        let probe = quote!(__rules::Probe::<#ident, #whole>);
        let named = |refusal: TokenStream| {
            if !container.generics.params.is_empty() {
                return Choice::Known(quote!(__rules::WHOLE));
            }
            let has_impls = quote!(#probe::READS | #probe::WRITES);
            let choice = quote!(__rules::Choice::named(__rules::WHOLE, #has_impls, #refusal));
            Choice::computed(container, Place::of(ident), choice)
        };
        let choice = match conversion {
            Conversion::Display => named(quote!(__rules::HasOwnFormat)),
            Conversion::Serde(_) => named(quote!(__rules::HasSerde)),
            Conversion::None | Conversion::Via(_) => {
                let has_serde = quote!(#probe::SERIALIZES | #probe::DESERIALIZES);
                let otherwise = judge::rule(otherwise);
                let choice = quote!(__rules::Choice::of_other_shape(#has_serde, #otherwise));
                Choice::computed(container, place, choice)
            }
        };
        let mut scalar = Self::new(whole, quote!(()), choice);
        if let Conversion::Serde(_) = conversion {
            scalar.ask_what_it_wants();
        }
        scalar
    }

    /// Lets a manifest ask its `Deserialize`, if it has one, even where it is only sent.
    pub fn ask_what_it_wants(&mut self) {
        self.constants.extend(quote! {
            const __WANTED: ::core::option::Option<__codec::AskWanted> =
                __rules::Probe::<Self>::WANTED;
        });
    }

    /// `list` is an expression that gives its `Option<Values>`.
    pub fn list_values(&mut self, list: &TokenStream) {
        self.constants.extend(quote! {
            const __VALUES: ::core::option::Option<__codec::ListValues> = __codec::Some(|| #list);
        });
    }

    pub fn expand(self, paths: &Paths, container: &Container) -> TokenStream {
        let Paths { derived_trait, input, output, .. } = paths;
        let Self { whole, inside, choice, value, bounds, constants } = self;
        let (route, choosing) = match choice {
            Choice::Known(number) => {
                (quote!(__rules::Chosen<#whole, #inside, { #number }>), TokenStream::new())
            }
            Choice::Computed { choice, questions } => {
                let items = quote! {
                    const __CHOICE: __rules::Choice = #choice;
                    const _: () = { let _ = [#(#questions),*]; };
                    type __Route = __rules::Chosen<#whole, #inside, { __CHOICE.route }>;
                };
                (quote!(__Route), items)
            }
        };
        let Value { ty, wrapped, unwrapped } = value.unwrap_or_else(|| Value {
            ty: quote!(Self),
            wrapped: quote!(#input),
            unwrapped: quote!(*self),
        });
        let (generics, for_item) = impl_parts(container);
        let (builds, sends) =
            (quote!(__codec::Builds<Self, #ty>), quote!(__codec::Sends<Self, #ty>));
        quote! {
            #choosing

            #[automatically_derived]
            impl #generics #derived_trait #for_item #bounds {
                type __Codec = __codec::Derived;
                #constants
            }

            #[automatically_derived]
            impl #generics __codec::Receive #for_item for<'__any> #route: #builds {
                const FORM: __codec::Form =
                    <#route as #builds>::FORM.in_module(::core::module_path!());

                #[inline]
                fn read(#input: __codec::Value<'_, '_>) -> ::core::option::Option<Self> {
                    <#route as #builds>::read(#input, |#input| #wrapped)
                }
            }

            #[automatically_derived]
            impl #generics __codec::Transmit #for_item for<'__any> #route: #sends {
                const FORM: __codec::Form = <#route as #sends>::FORM;

                #[inline]
                fn write(&self, #output: __codec::Output<'_, '_>) -> __codec::Sent {
                    <#route as #sends>::write(self, &#unwrapped, #output)
                }
            }
        }
    }
}
