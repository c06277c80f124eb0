//! `LookupScalar` on an enum, which travels by its names, by its discriminants, or through its own
//! `Display` and `FromStr`.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::ext::IdentExt;

use super::{Paths, rules};
use crate::check::{Question, Rule};
use crate::model::{Container, Direction, Variant, WireType};

/// Past this many, an error does not list an enum's values.
const LISTED_VALUES: usize = 12;

pub fn expand(paths: &Paths, container: &Container, variants: &[Variant]) -> TokenStream {
    let Paths { private, derived_trait, .. } = paths;
    let (ident, name) = (container.ident, container.ident.unraw().to_string());
    let (mut check, mut limits) = (None, quote!(#private::Limits));
    let codec = if container.options.conversion.is_display() {
        let codec = paths.own_format(ident, &name);
        let rule = Rule::new("ParsedOrDisplayed", Question::CannotTravel);
        let shape = quote!(#private::Shape::to_judge(#codec));
        let asked = rules::ask(
            paths,
            &rule,
            ident,
            0,
            &rules::is_broken(paths, rule.broken_if, ident, &shape),
        );
        limits = paths.limits_of(&quote!(<#ident as #derived_trait>::__CODEC));
        check = Some(quote!(const _: () = #asked;));
        quote!(#codec.or(#private::Codec::EXCUSED))
    } else if let Some((WireType::Int, _)) = container.options.declared {
        by_discriminant(paths, &name, variants)
    } else {
        by_name(paths, variants)
    };
    quote! {
        #[automatically_derived]
        impl #derived_trait for #ident {
            type __Limits = #limits;

            const __CODEC: #private::Codec<Self> = #codec;
        }
        #check
    }
}

fn by_name(paths: &Paths, variants: &[Variant]) -> TokenStream {
    let Paths { private, input, output, .. } = paths;
    let (mut reads, mut values) = (Vec::new(), Vec::new());
    for variant in received(variants) {
        let (ident, names) = (variant.ident, variant.wire_names(Direction::Params));
        reads.push(quote!(#(#names)|* => ::core::option::Option::Some(Self::#ident),));
        values.push(format!("{:?}", names[0]));
    }
    let expected = match values.len() {
        _ if catch_all(variants).is_some() => "a string".to_owned(),
        1..=LISTED_VALUES => format!("one of {}", values.join(", ")),
        count => format!("one of its {count} known strings"),
    };
    let write = writer(paths, variants, |variant| {
        let name = variant.wire_names(Direction::Result)[0];
        quote!(#output.text(#name))
    });
    let (ty, unknown) = (paths.field_type(WireType::String), unknown(variants));
    let read = quote!(|#input| #input.text(|#input| match #input { #(#reads)* _ => #unknown }));
    quote!(#private::Codec::new(#ty, #expected, #read, #write))
}

fn by_discriminant(paths: &Paths, name: &str, variants: &[Variant]) -> TokenStream {
    let Paths { private, input, output, .. } = paths;
    let number = |variant: &Variant| {
        let ident = variant.ident;
        quote!(Self::#ident as ::core::primitive::i128)
    };
    let reads = received(variants).map(|variant| {
        let (ident, number) = (variant.ident, number(variant));
        quote!(#input if #input == #number => ::core::option::Option::Some(Self::#ident),)
    });
    let expected = match discriminants(variants) {
        _ if catch_all(variants).is_some() => "an int".to_owned(),
        Some(values) if (1..=LISTED_VALUES).contains(&values.len()) => {
            format!("one of {}", values.join(", "))
        }
        _ => format!("an int that is a valid `{name}`"),
    };
    let write = writer(paths, variants, |variant| {
        let number = number(variant);
        quote!(#output.integer(#number))
    });
    let (ty, unknown) = (paths.field_type(WireType::Int), unknown(variants));
    let read = quote!(|#input| match #input.integer()? { #(#reads)* _ => #unknown });
    quote!(#private::Codec::new(#ty, #expected, #read, #write))
}

/// The numbers of the variants that can be received, unless one is written as an expression.
fn discriminants(variants: &[Variant]) -> Option<Vec<String>> {
    let (mut values, mut next) = (Vec::new(), 0_i128);
    for variant in variants {
        if let Some(written) = variant.discriminant {
            next = written.to_token_stream().to_string().replace([' ', '_'], "").parse().ok()?;
        }
        if !variant.options.is_skipped(Direction::Params) {
            values.push(next.to_string());
        }
        next = next.checked_add(1)?;
    }
    Some(values)
}

fn received<'v, 'a>(variants: &'v [Variant<'a>]) -> impl Iterator<Item = &'v Variant<'a>> {
    variants.iter().filter(|variant| !variant.options.is_skipped(Direction::Params))
}

fn catch_all<'v, 'a>(variants: &'v [Variant<'a>]) -> Option<&'v Variant<'a>> {
    received(variants).find(|variant| variant.serde.other())
}

/// What a value that no variant has is read as.
fn unknown(variants: &[Variant]) -> TokenStream {
    match catch_all(variants) {
        Some(Variant { ident, .. }) => quote!(::core::option::Option::Some(Self::#ident)),
        None => quote!(::core::option::Option::None),
    }
}

/// A closure that sends each variant by `send`, unless it is skipped.
fn writer(
    paths: &Paths,
    variants: &[Variant],
    send: impl Fn(&Variant) -> TokenStream,
) -> TokenStream {
    let Paths { private, input, output, .. } = paths;
    let arms = variants.iter().map(|variant| {
        let ident = variant.ident;
        let sent = if variant.options.is_skipped(Direction::Result) {
            quote!(::core::result::Result::Err(#private::Unsendable::NoWireForm))
        } else {
            send(variant)
        };
        quote!(Self::#ident => #sent,)
    });
    quote!(|#input, #output| match *#input { #(#arms)* })
}
