//! The names that generated code uses.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};

use crate::model::{Conversion, Derive, Direction, WireType};

pub struct Paths {
    pub krate: TokenStream,
    pub private: TokenStream,
    pub derived_trait: TokenStream,
    /// The only two bindings, which the runtime's prelude shields from an author's constants.
    pub input: Ident,
    pub output: Ident,
}

impl Paths {
    pub fn new(krate: Option<&syn::Path>, derive: Derive) -> Self {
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

    pub fn field_type(&self, ty: WireType) -> TokenStream {
        let (krate, variant) = (&self.krate, format_ident!("{}", format!("{ty:?}")));
        quote!(#krate::FieldType::#variant)
    }

    /// The runtime's type for `display` or `via`.
    pub fn converter(&self, conversion: &Conversion) -> Option<TokenStream> {
        let private = &self.private;
        match conversion {
            Conversion::None => None,
            Conversion::Display => Some(quote!(#private::Text)),
            Conversion::Via(adapter) => Some(quote!(#private::Via<#adapter>)),
        }
    }

    /// The codec of `ty` through `converter`, in whichever directions that can go.
    pub fn converted(&self, ty: &dyn ToTokens, converter: &TokenStream) -> TokenStream {
        let private = &self.private;
        let probe = quote!(#private::With::<#ty, #converter>);
        quote!(#private::Codec::from_halves(#probe::READER, #probe::WRITER))
    }

    /// The codec of a scalar's own `Display` and `FromStr`.
    pub fn own_format(&self, ty: &dyn ToTokens, name: &str) -> TokenStream {
        let private = &self.private;
        let codec = self.converted(ty, &quote!(#private::Text));
        quote!(#codec.judged_by(#name))
    }

    /// What `codec` cannot do, as the runtime's `Limits` type.
    pub fn limits_of(&self, codec: &TokenStream) -> TokenStream {
        let private = &self.private;
        let shape = quote!(#private::Shape::to_judge(#codec));
        quote! {
            #private::Limits<
                { #shape.cannot_be_received() },
                { #shape.cannot_be_sent() },
                { #shape.hides_checks() },
            >
        }
    }

    /// Whether `ty` is a generic newtype with an impl that its own derive could not see.
    pub fn hides_an_impl(&self, ty: &dyn ToTokens, direction: Direction) -> TokenStream {
        let private = &self.private;
        let probe = quote!(#private::Probe::<#ty>);
        match direction {
            Direction::Params => {
                quote!(#probe::HIDES_DESERIALIZE | #probe::HIDES_TRY_FROM | #probe::HIDES_FROM_STR)
            }
            Direction::Result => quote!(#probe::HIDES_DISPLAY),
        }
    }
}
