//! `LookupScalar`: the codec of a newtype or a unit enum.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;

use super::Paths;
use crate::check::{self, Verdict};
use crate::model::{Container, Direction, Field, Variant};
use crate::refusal::Place;

/// Past this many, an error does not list an enum's values.
const LISTED_VARIANTS: usize = 12;

pub(super) fn newtype(paths: &Paths, container: &Container, field: &Field) -> TokenStream {
    let Paths { private, input, output, .. } = paths;
    let hint = match check::newtype(container, field) {
        Verdict::ByType { hint, .. } => hint,
        Verdict::Refused(refusal) => {
            return implement(paths, container, &stand_in_codec(paths), &quote!(#refusal));
        }
    };
    let display = |ty: &dyn quote::ToTokens| quote!(#private::Probe::<#ty>::PARSED.with_write(#private::Probe::<#ty>::SHOWN));
    let (ident, ty) = (container.ident, field.ty);
    let inner = if container.options.display || field.options.display {
        display(ty)
    } else {
        quote!(#private::Probe::<#ty>::CODEC)
    };
    let value = if container.serde.is_packed() { quote!({ #input.0 }) } else { quote!(#input.0) };
    let wrapped = quote!(#inner.wrapped(|#input| #inner.read(#input).map(#ident), |#input: &#ident, #output| #inner.write(&#value, #output)));

    let own = display(ident);
    let codec = if !container.options.display || field.options.display {
        wrapped
    } else if container.options.find(&["from", "try_from", "into"]).is_some() {
        // Going straight to the inner type would bypass the checks in serde's conversions.
        own
    } else {
        quote!(#own.or(#wrapped))
    };
    let name = ident.unraw().to_string();
    let judge = paths.judge(Place::of(ty), quote!(judge_newtype), quote!(#codec, #name, #hint));
    implement(
        paths,
        container,
        &codec_const(paths, &quote!(#codec.or(#private::Codec::EXCUSED))),
        &quote!(const _: () = #judge;),
    )
}

pub(super) fn unit_enum(paths: &Paths, container: &Container, variants: &[Variant]) -> TokenStream {
    let Paths { private, input, output, .. } = paths;
    let refusals = check::variants(container, variants);
    if !refusals.is_empty() {
        return implement(paths, container, &stand_in_codec(paths), &quote!(#(#refusals)*));
    }
    let some = quote!(::core::option::Option::Some);
    let (mut reads, mut writes, mut listed) = (Vec::new(), Vec::new(), Vec::new());
    let mut unknown = None;
    for variant in variants {
        let ident = variant.ident;
        let names = variant.wire_names(Direction::Params);
        if let Some(main) = names.first() {
            listed.push(format!("{main:?}"));
            reads.push(quote!(#(#names)|* => #some(Self::#ident),));
            if variant.serde.other() {
                unknown = Some(quote!(#some(Self::#ident)));
            }
        }
        writes.push(match variant.wire_names(Direction::Result).first() {
            Some(name) => quote!(Self::#ident => #output.text(#name),),
            None => quote!(Self::#ident => ::core::result::Result::Err(#private::Unsendable::NoWireForm),),
        });
    }
    let expected = match listed.len() {
        _ if unknown.is_some() => "a string".to_owned(),
        1..=LISTED_VARIANTS => format!("one of {}", listed.join(", ")),
        count => format!("one of its {count} known strings"),
    };
    let unknown = unknown.unwrap_or_else(|| quote!(::core::option::Option::None));
    let codec = quote! {
        #private::Codec::variants(
            #expected,
            |#input| #input.text(|#input| match #input { #(#reads)* _ => #unknown }),
            |#input, #output| match *#input { #(#writes)* },
        )
    };
    implement(paths, container, &codec_const(paths, &codec), &TokenStream::new())
}

pub(super) fn stand_in_codec(paths: &Paths) -> TokenStream {
    let private = &paths.private;
    codec_const(paths, &quote!(#private::Codec::EXCUSED))
}

fn codec_const(paths: &Paths, codec: &TokenStream) -> TokenStream {
    let private = &paths.private;
    quote!(const __CODEC: #private::Codec<Self> = #codec;)
}

fn implement(
    paths: &Paths,
    container: &Container,
    codec: &TokenStream,
    checks: &TokenStream,
) -> TokenStream {
    let (derived_trait, ident) = (&paths.derived_trait, container.ident);
    quote! {
        #[automatically_derived]
        impl #derived_trait for #ident { #codec }
        #checks
    }
}
