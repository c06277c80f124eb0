//! Has rustc judge the rules that depend on a type. `triggers_core::rules` says how that works.

use proc_macro2::{Ident, Literal, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};

use super::Paths;
use crate::check::{Question, Rule};
use crate::refusal::Place;

/// Whether `ty`, which has this `shape`, breaks a rule, as a constant expression.
pub fn is_broken(
    paths: &Paths,
    question: Question,
    ty: &dyn ToTokens,
    shape: &TokenStream,
) -> TokenStream {
    match question {
        Question::IsNotFlat => quote!(#shape.is_not_flat()),
        Question::IsDisplayedTime => quote!(#shape.is_displayed_time()),
        Question::CannotBeReceived => quote!(#shape.cannot_be_received()),
        Question::CannotBeSent => quote!(#shape.cannot_be_sent()),
        Question::CannotTravel => quote!(#shape.cannot_travel()),
        Question::HidesChecks => quote!(#shape.hides_checks()),
        Question::HidesAnImpl(direction) => paths.hides_an_impl(ty, direction),
        Question::IsOptional => quote!(#shape.is_optional()),
        Question::IsRequired => quote!(#shape.is_required()),
        Question::CannotTravelAs(declared) => {
            let declared = paths.field_type(declared);
            quote!(#shape.cannot_travel_as(#declared))
        }
    }
}

/// An expression of type `()` that does not compile if `is_broken`.
///
/// It asks through a path and not through a function's bound, so the error cites none of our
/// source.
pub fn ask(
    paths: &Paths,
    rule: &Rule,
    ty: &dyn ToTokens,
    position: usize,
    is_broken: &TokenStream,
) -> TokenStream {
    let (krate, name) = (&paths.krate, Ident::new(rule.name, Span::call_site()));
    let ty = match rule.place {
        Some(place) => moved_to(place, ty.to_token_stream()),
        None => ty.to_token_stream(),
    };
    let (argument, position) = (rule.argument.iter(), Literal::usize_unsuffixed(position));
    quote!(<#ty as #krate::rules::#name<#(#argument,)* #position, { #is_broken }>>::OK)
}

/// rustc underlines the type that fails a rule. To underline an option, the type is put there.
fn moved_to(place: Place, ty: TokenStream) -> TokenStream {
    let mut moved = TokenStream::new();
    for mut token in ty {
        // A macro's `$t:ty`: the author's type is inside.
        if let TokenTree::Group(group) = &token
            && group.delimiter() == proc_macro2::Delimiter::None
        {
            moved.extend(moved_to(place, group.stream()));
            continue;
        }
        let location = if moved.is_empty() { place.first } else { place.last };
        token.set_span(token.span().located_at(location));
        moved.extend([token]);
    }
    moved
}
