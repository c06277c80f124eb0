//! `#[lookups]`, which takes the same three steps as a derive: parse, check and expand.

mod attributes;
mod check;
mod expand;
mod model;
mod parse;
mod types;

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::Item;

use crate::refusal::{Place, Refusal};

pub fn attribute(options: TokenStream, item: Item) -> TokenStream {
    let Item::Trait(item) = item else {
        let refusal = Refusal::new(
            "unsupported_item",
            Place { first: Span::call_site(), last: Span::call_site() },
            "`#[lookups]` declares a service by a trait, and this is not a trait",
            "put it on a trait that has a method for each lookup; an `impl` needs no attribute",
        );
        return quote!(#refusal #item);
    };
    let service = parse::service(options, item);
    let findings = check::service(&service);
    expand::service(&service, &findings)
}

#[cfg(test)]
mod tests {
    use quote::quote;
    use syn::parse_quote;

    #[test]
    fn a_methods_docs_are_on_the_trait_the_constant_and_the_client() {
        let item = parse_quote! {
            trait Wallet {
                /// What a player has.
                async fn balance(&self, params: Player) -> Answer<Balance>;
            }
        };
        let code = super::attribute(quote!(service = "wallet", callable), item).to_string();
        assert_eq!(code.matches("What a player has.").count(), 3, "{code}");
    }
}
