//! `LookupScalar` on an enum: its table of variants, and its route.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;

use super::judge;
use super::paths::{Paths, impl_parts};
use super::scalar::{Choice, Scalar};
use crate::model::{Container, Conversion, Direction, Variant, WireType};
use crate::refusal::Place;

pub fn expand(paths: &Paths, container: &Container, variants: &[Variant]) -> TokenStream {
    let options = &container.options;
    let data_at = variants.iter().find_map(|variant| variant.data_at);
    let (mut scalar, listed_by) = if !options.conversion.is_none() || data_at.is_some() {
        let place = data_at.unwrap_or_else(|| Place::of(container.ident));
        let scalar = Scalar::of_any_shape(container, place, "UnitVariants");
        let whole = scalar.whole.clone();
        (scalar, whole)
    } else if let Some((declared, _)) = options.declared {
        let route = match declared {
            WireType::Int => quote!(__rules::Discriminants),
            _ => quote!(__rules::Names),
        };
        (Scalar::new(route.clone(), quote!(()), Choice::Known(quote!(__rules::WHOLE))), route)
    } else {
        (chosen(container, variants), quote!(__rules::Own))
    };

    let probe = quote!(__rules::Probe::<Self, #listed_by>);
    scalar.list_values(&quote!(__codec::values_of_enum(#probe::READER, #probe::WRITER)));
    if travels_by_name(container) && variants.iter().any(has_split_name) {
        scalar.constants.extend(quote!(
            const __HAS_SPLIT_NAMES: ::core::primitive::bool = true;
        ));
    }
    let (table, impls) = (table(paths, container, variants), scalar.expand(paths, container));
    quote!(#table #impls)
}

/// For an enum that names no route. It travels by its serde impls, or else by its names.
fn chosen(container: &Container, variants: &[Variant]) -> Scalar {
    let ident = container.ident;
    let variant_option = variants.iter().find_map(|variant| variant.options.written.first());
    let conversion = container.options.serde_conversion();
    let (has_variant_options, has_conversions) = (variant_option.is_some(), conversion.is_some());
    let probe = quote!(__rules::Probe::<#ident>);
    let choice = quote! {
        __rules::Enum {
            has_serde: #probe::SERIALIZES | #probe::DESERIALIZES,
            has_conversions: #has_conversions,
            has_variant_options: #has_variant_options,
        }
        .choose()
    };
    let place = variant_option.map(|&(_, place)| place).or(conversion);
    let choice = Choice::computed(container, place.unwrap_or_else(|| Place::of(ident)), choice);
    let serde = judge::route(&Conversion::Serde(WireType::String));
    let mut scalar = Scalar::new(serde, quote!(__rules::Names), choice);
    scalar.ask_what_it_wants();
    scalar
}

/// Whether the names that serde's attributes give are the ones on the wire.
fn travels_by_name(container: &Container) -> bool {
    let options = &container.options;
    matches!(options.conversion, Conversion::None | Conversion::Serde(WireType::String))
        && !matches!(options.declared, Some((WireType::Int, _)))
        && options.serde_conversion().is_none()
}

fn has_split_name(variant: &Variant) -> bool {
    let (read, sent) =
        (variant.wire_names(Direction::Params), variant.wire_names(Direction::Result));
    // The catch-all reads any name.
    !variant.serde.other() && !read.is_empty() && sent.iter().any(|name| !read.contains(name))
}

/// The `impl Enumerated`.
fn table(paths: &Paths, container: &Container, variants: &[Variant]) -> TokenStream {
    let input = &paths.input;
    let (units, with_data): (Vec<_>, Vec<_>) =
        variants.iter().partition(|variant| variant.data_at.is_none());
    let is_read = |variant: &Variant| !variant.options.is_skipped(Direction::Params);
    let is_sent = |variant: &Variant| !variant.options.is_skipped(Direction::Result);
    let optional = |value: Option<TokenStream>| match value {
        Some(value) => quote!(__codec::Some(#value)),
        None => quote!(__codec::None),
    };

    let rows = units.iter().map(|variant| {
        let (ident, is_read) = (variant.ident.unraw().to_string(), is_read(variant));
        let sent_as =
            optional(variant.wire_names(Direction::Result).first().map(|name| quote!(#name)));
        let discriminant = &variant.discriminant;
        quote! {
            __codec::Variant {
                ident: #ident,
                is_read: #is_read,
                sent_as: #sent_as,
                discriminant: #discriminant,
            }
        }
    });
    let mut names = Vec::new();
    for (position, variant) in units.iter().enumerate() {
        names
            .extend(variant.wire_names(Direction::Params).into_iter().map(|name| (name, position)));
    }
    names.sort_unstable();
    let names = names.iter().map(|(name, position)| quote!((#name, #position)));
    let catch_all = units.iter().position(|variant| is_read(variant) && variant.serde.other());
    let catch_all = optional(catch_all.map(|position| quote!(#position)));
    let holds_data = with_data.iter().any(|variant| is_read(variant) || is_sent(variant));

    let idents: Vec<_> = units.iter().map(|variant| variant.ident).collect();
    let positions: Vec<_> = (0..units.len()).collect();
    let others = with_data.iter().map(|variant| variant.ident);
    let (generics, for_item) = impl_parts(container);
    let usize = quote!(::core::primitive::usize);
    quote! {
        #[automatically_derived]
        impl #generics __codec::Enumerated #for_item {
            const VARIANTS: &'static [__codec::Variant] = &[#(#rows),*];
            const NAMES: &'static [(&'static ::core::primitive::str, #usize)] = &[#(#names),*];
            const CATCH_ALL: ::core::option::Option<#usize> = #catch_all;
            const HOLDS_DATA: ::core::primitive::bool = #holds_data;

            #[inline]
            fn at(#input: #usize) -> ::core::option::Option<Self> {
                match #input {
                    #(#positions => __codec::Some(Self::#idents),)*
                    _ => __codec::None,
                }
            }

            #[inline]
            fn position(&self) -> ::core::option::Option<#usize> {
                match self {
                    #(Self::#idents => __codec::Some(#positions),)*
                    #(Self::#others { .. } => __codec::None,)*
                }
            }
        }
    }
}
