//! The names that generated code uses. It has `__codec` and `__rules` from the runtime's prelude.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};

use crate::model::{Container, Derive, WireType};

pub struct Paths {
    pub krate: TokenStream,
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
}

/// An impl's generics, and `for Item<..> where ..,`, to which more bounds may be added.
///
/// `for<..>` makes a bound a condition of the impl. Without it, rustc would demand at once that an
/// item which is not generic meets it.
pub fn impl_parts(container: &Container) -> (TokenStream, TokenStream) {
    let ident = container.ident;
    let (generics, arguments, where_clause) = container.generics.split_for_impl();
    let bounds = where_clause.into_iter().flat_map(|clause| &clause.predicates);
    let for_item = quote! {
        for #ident #arguments where #(#bounds,)* for<'__any> Self: ::core::marker::Sized + 'static,
    };
    (generics.to_token_stream(), for_item)
}
