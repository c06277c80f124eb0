//! What the spelling of a method's types shows. Whether they are right is for rustc to judge.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{GenericArgument, Path, PathArguments, Type, TypeParamBound};

/// The type inside any parentheses, or inside a macro's `$t:ty`.
pub fn bare(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => bare(&group.elem),
        Type::Paren(paren) => bare(&paren.elem),
        ty => ty,
    }
}

/// The `R` of `Answer<R>` or of `Result<Option<R>, ..>`. An alias of another name hides it.
pub fn result_in(returns: &Type) -> Option<&Type> {
    first_argument(returns, "Answer")
        .or_else(|| first_argument(first_argument(returns, "Result")?, "Option"))
}

/// The `T` of `impl Future<Output = T>`.
pub fn output_of_future(returns: &Type) -> Option<&Type> {
    let Type::ImplTrait(ty) = bare(returns) else { return None };
    ty.bounds.iter().find_map(|bound| {
        let TypeParamBound::Trait(bound) = bound else { return None };
        let GenericArgument::AssocType(output) = first_in(&bound.path, "Future")? else {
            return None;
        };
        Some(&output.ty)
    })
}

fn first_argument<'a>(ty: &'a Type, name: &str) -> Option<&'a Type> {
    let Type::Path(ty) = bare(ty) else { return None };
    let GenericArgument::Type(argument) = first_in(&ty.path, name)? else { return None };
    Some(argument)
}

fn first_in<'a>(path: &'a Path, name: &str) -> Option<&'a GenericArgument> {
    let segment = path.segments.last().filter(|segment| segment.ident == name)?;
    let PathArguments::AngleBracketed(arguments) = &segment.arguments else { return None };
    arguments.args.first()
}

/// The first `Self` or `impl` in `ty`, either of which lets each implementation choose a type.
pub fn chosen_by_impl(ty: &Type) -> Option<Ident> {
    idents(ty).find(|ident| ident == "Self" || ident == "impl")
}

/// Whether `ty` has a reference or a lifetime that is not `'static`.
pub fn borrows(ty: &Type) -> bool {
    let tokens = flatten(ty.to_token_stream());
    let is = |token: &TokenTree, text: &str| token.to_string() == text;
    tokens.windows(2).any(|pair| {
        let is_elided = is(&pair[0], "&") && !is(&pair[1], "'");
        is_elided || (is(&pair[0], "'") && !is(&pair[1], "static"))
    })
}

/// Whether `ty` means the same outside a trait and a method that have these generic parameters.
pub fn stands_alone(ty: &Type, generics: &[&Ident]) -> bool {
    let is_generic = idents(ty).any(|ident| generics.contains(&&ident));
    !is_generic && !borrows(ty) && chosen_by_impl(ty).is_none()
}

fn idents(ty: &Type) -> impl Iterator<Item = Ident> {
    flatten(ty.to_token_stream()).into_iter().filter_map(|token| match token {
        TokenTree::Ident(ident) => Some(ident),
        _ => None,
    })
}

fn flatten(tokens: TokenStream) -> Vec<TokenTree> {
    let leaves = tokens.into_iter().flat_map(|token| match token {
        TokenTree::Group(group) => flatten(group.stream()),
        leaf => vec![leaf],
    });
    leaves.collect()
}
