//! A compile error: its code, its text, and the source that it underlines.

use std::fmt::Display;

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote_spanned};

/// The source from one token to another. A single `Span` covers several tokens only on nightly.
#[derive(Clone, Copy)]
pub struct Place {
    pub first: Span,
    pub last: Span,
}

impl Place {
    pub fn of(tokens: &impl ToTokens) -> Self {
        let mut tokens = tokens.to_token_stream().into_iter();
        match (tokens.next(), tokens.last()) {
            // A macro's `$t:ty`: the author's type is inside.
            (Some(TokenTree::Group(group)), None) if group.delimiter() == Delimiter::None => {
                Self::of(&group.stream())
            }
            (first, last) => {
                let first = first.map_or_else(Span::call_site, |token| token.span());
                Self { first, last: last.map_or(first, |token| token.span()) }
            }
        }
    }
}

#[derive(Clone)]
pub struct Refusal {
    pub place: Place,
    pub message: String,
}

impl Refusal {
    /// `problem` names the thing and says why it is refused; `fix` says what to write instead.
    pub fn new(code: &str, place: Place, problem: impl Display, fix: impl Display) -> Self {
        Self { place, message: format!("[{code}] {problem}\nhelp: {fix}") }
    }
}

impl ToTokens for Refusal {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let message = &self.message;
        tokens.extend(quote_spanned!(self.place.first=> ::core::compile_error!));
        tokens.extend(quote_spanned!(self.place.last=> { #message }));
    }
}
