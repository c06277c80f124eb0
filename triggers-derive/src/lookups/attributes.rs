//! Picks the attributes that generated items inherit.

use syn::punctuated::Punctuated;
use syn::{Attribute, Meta, Token, parse_quote};

use super::model::Inherited;

pub fn inherited(attrs: &[Attribute]) -> Inherited {
    let all = |pick: &dyn Fn(&Meta) -> Option<Meta>| {
        attrs.iter().filter_map(|attr| through_cfg_attr(&attr.meta, pick)).collect()
    };
    let named = |name: &str| all(&|meta| meta.path().is_ident(name).then(|| meta.clone()));
    Inherited {
        docs: named("doc"),
        cfgs: named("cfg"),
        deprecations: named("deprecated"),
        allowed_lints: all(&as_allow),
    }
}

/// An `expect` becomes an `allow`, because its lint may not fire on what is generated.
fn as_allow(meta: &Meta) -> Option<Meta> {
    let Meta::List(list) = meta else { return None };
    let lints = &list.tokens;
    (list.path.is_ident("allow") || list.path.is_ident("expect"))
        .then(|| parse_quote!(allow(#lints)))
}

/// What `pick` makes of `meta`. Of a `cfg_attr`, it is what is picked inside, under that condition.
pub fn through_cfg_attr(meta: &Meta, pick: &dyn Fn(&Meta) -> Option<Meta>) -> Option<Meta> {
    if !meta.path().is_ident("cfg_attr") {
        return pick(meta);
    }
    let (condition, inside) = meta.require_list().ok()?.parse_args_with(cfg_attr_parts).ok()?;
    let picked: Vec<_> = inside.iter().filter_map(|meta| through_cfg_attr(meta, pick)).collect();
    (!picked.is_empty()).then(|| parse_quote!(cfg_attr(#condition, #(#picked),*)))
}

fn cfg_attr_parts(
    input: syn::parse::ParseStream,
) -> syn::Result<(proc_macro2::TokenStream, Punctuated<Meta, Token![,]>)> {
    let mut condition = proc_macro2::TokenStream::new();
    while !input.peek(Token![,]) {
        condition.extend([input.parse::<proc_macro2::TokenTree>()?]);
    }
    input.parse::<Token![,]>()?;
    Ok((condition, Punctuated::parse_terminated(input)?))
}
