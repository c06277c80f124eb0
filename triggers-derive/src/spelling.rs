//! What can be told from how a type is written. Whether a type is refused never depends on it,
//! since an alias can hide anything: it picks the advice, and spares rustc needless questions.

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use serde_derive_internals::ungroup;
use syn::{GenericArgument, Generics, PathArguments, Type};

/// `DateTime`, for `chrono::DateTime<Utc>`.
pub fn last_name(ty: &Type) -> Option<String> {
    let Type::Path(ty) = ungroup(ty) else { return None };
    Some(ty.path.segments.last()?.ident.to_string())
}

pub fn is_named(ty: &Type, name: &str) -> bool {
    last_name(ty).is_some_and(|last| last == name)
}

/// `T`, for `Box<T>`.
pub fn argument(ty: &Type) -> Option<&Type> {
    let Type::Path(ty) = ungroup(ty) else { return None };
    let PathArguments::AngleBracketed(arguments) = &ty.path.segments.last()?.arguments else {
        return None;
    };
    let GenericArgument::Type(inner) = arguments.args.first()? else { return None };
    Some(inner)
}

/// `T`, for `Option<T>` and for `T`.
pub fn without_option(ty: &Type) -> &Type {
    argument(ty).filter(|_| is_named(ty, "Option")).unwrap_or(ty)
}

/// Whether it is written as one of the prelude's scalars, which all travel in both directions.
pub fn is_standard_scalar(ty: &Type) -> bool {
    const NAMES: [&str; 14] = [
        "String", "bool", "i64", "f64", "u64", "u32", "i32", "f32", "u8", "u16", "i8", "i16",
        "usize", "isize",
    ];
    let Type::Path(ty) = ungroup(ty) else { return false };
    ty.path.get_ident().is_some_and(|ident| NAMES.contains(&ident.to_string().as_str()))
}

pub fn are_same(a: &Type, b: &Type) -> bool {
    ungroup(a).to_token_stream().to_string() == ungroup(b).to_token_stream().to_string()
}

pub fn mentions_a_parameter(ty: &impl ToTokens, generics: &Generics) -> bool {
    fn mentions(tokens: TokenStream, generics: &Generics) -> bool {
        tokens.into_iter().any(|token| match token {
            TokenTree::Group(group) => mentions(group.stream(), generics),
            TokenTree::Ident(ident) => {
                generics.type_params().any(|parameter| parameter.ident == ident)
                    || generics.const_params().any(|parameter| parameter.ident == ident)
            }
            _ => false,
        })
    }
    mentions(ty.to_token_stream(), generics)
}
