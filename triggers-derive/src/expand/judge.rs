//! Writes the question by which rustc judges a type. `triggers_core::rules` says how it works.

use proc_macro2::{Delimiter, Ident, Literal, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::Type;

use crate::check::advice;
use crate::model::{Conversion, WireType};
use crate::refusal::Place;
use crate::spelling;

/// What a field is for. Each is named as the runtime's type for it is.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Param,
    CallableParam,
    ResultField,
    CallableResultField,
}

impl ToTokens for Role {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(match self {
            Self::Param => quote!(__rules::Param),
            Self::CallableParam => quote!(__rules::CallableParam),
            Self::ResultField => quote!(__rules::ResultField),
            Self::CallableResultField => quote!(__rules::CallableResultField),
        });
    }
}

/// The type of a field, or of the value inside a newtype, with its option.
pub struct Judged<'a> {
    pub ty: &'a Type,
    pub conversion: &'a Conversion,
}

impl Judged<'_> {
    pub fn route(&self) -> TokenStream {
        route(self.conversion)
    }

    /// Judges a field, and gives its `&'static Shape`.
    pub fn shape(&self, role: Role, position: usize) -> TokenStream {
        let verdict = match self.standard_verdict(role) {
            Some(number) => Literal::u8_unsuffixed(number).into_token_stream(),
            None => {
                let facts = self.facts(role, None);
                quote!({ #facts.verdict })
            }
        };
        question(self.ty, &self.route(), position, &verdict)
    }

    /// The runtime's number for accepting a type that is written as a standard scalar. Its probes
    /// would double the time that such a field takes to compile, and that number's impl has the
    /// bounds that they would ask about.
    fn standard_verdict(&self, role: Role) -> Option<u8> {
        let value = spelling::without_option(self.ty);
        if !self.conversion.is_none() || !spelling::is_standard_scalar(value) {
            return None;
        }
        match (role, spelling::is_named(self.ty, "Option")) {
            (Role::Param, false) => Some(0),
            (Role::ResultField, false) => Some(1),
            (Role::CallableParam | Role::CallableResultField, false) => Some(2),
            (Role::ResultField, true) => Some(3),
            (Role::CallableResultField, true) => Some(4),
            (Role::Param | Role::CallableParam, true) => None,
        }
    }

    /// The type's `Facts`, as a constant that compiles whatever the type is. `if_not_flat` is the
    /// refusal to give in place of the usual one, unless the type's spelling suggests a better.
    pub fn facts(&self, role: Role, if_not_flat: Option<&str>) -> TokenStream {
        let (ty, route) = (self.ty, self.route());
        let probe = quote!(__rules::Probe::<#ty, #route, #role>);
        let advising = |refusal: &str| {
            let refusal = rule(refusal);
            quote!(.advising(#refusal))
        };
        if self.conversion.is_none() {
            let advice = advice::if_not_flat(ty).or(if_not_flat).map(advising);
            return quote!(__rules::of_plain(__rules::Probe::<#ty>::NOT_FLAT #advice, #probe::OWN));
        }
        let is_zoneless = advice::is_zoneless_time(ty);
        if is_zoneless && self.conversion.is_display() {
            return quote!(__rules::Facts::refused(__rules::HasAZone));
        }
        let is_via = matches!(self.conversion, Conversion::Via(_));
        let advice = (is_zoneless && is_via).then(|| advising("ZonedForAdapter"));
        let unfit = quote!(__rules::Unfit::<#ty, #route, _>::FACTS);
        quote!(__rules::of_converted(#unfit, #probe::INSIDE, #probe::WHOLE #advice))
    }

    /// The `Facts` of the value inside a newtype, for whichever direction it has.
    pub fn facts_as_inner_value(&self) -> TokenStream {
        let [received, sent] =
            [Role::Param, Role::ResultField].map(|role| self.facts(role, Some("Wrappable")));
        quote!(#received.or_else(#sent))
    }

    /// Asks for a `verdict` that has been worked out elsewhere.
    pub fn ask(&self, verdict: &TokenStream) -> TokenStream {
        question(self.ty, &self.route(), 0, &quote!({ #verdict }))
    }
}

/// Asks for a verdict that has no bearing on how `ty` travels. An error underlines `place`.
pub fn ask(ty: &dyn ToTokens, place: Place, position: usize, verdict: &TokenStream) -> TokenStream {
    question(
        &moved_to(place, ty.to_token_stream()),
        &quote!(__rules::Own),
        position,
        &quote!({ #verdict }),
    )
}

/// It asks through a path and not through a function's bound, so the error cites none of our
/// source.
fn question(
    ty: &dyn ToTokens,
    route: &TokenStream,
    position: usize,
    verdict: &TokenStream,
) -> TokenStream {
    let position = Literal::usize_unsuffixed(position);
    quote!(<#ty as __rules::Judged<#route, #position, #verdict>>::SHAPE)
}

/// rustc underlines the type that is refused. To underline an option, the type is put there.
fn moved_to(place: Place, ty: TokenStream) -> TokenStream {
    let mut moved = TokenStream::new();
    for mut token in ty {
        // A macro's `$t:ty`: the author's type is inside.
        if let TokenTree::Group(group) = &token
            && group.delimiter() == Delimiter::None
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

pub fn refuse_if(is_broken: &TokenStream, refusal: &str) -> TokenStream {
    let refusal = rule(refusal);
    quote!(__rules::refuse_if(#is_broken, #refusal))
}

/// The number of the refusal with this name.
pub fn rule(name: &str) -> TokenStream {
    let name = Ident::new(name, Span::call_site());
    quote!(__rules::#name)
}

pub fn route(conversion: &Conversion) -> TokenStream {
    match conversion {
        Conversion::None => quote!(__rules::Own),
        Conversion::Display => quote!(__rules::Text),
        Conversion::Via(adapter) => quote!(__rules::Via<#adapter>),
        Conversion::Serde(WireType::Int) => quote!(__rules::Serde<::core::primitive::i64>),
        Conversion::Serde(WireType::Bool) => quote!(__rules::Serde<::core::primitive::bool>),
        Conversion::Serde(WireType::Double) => quote!(__rules::Serde<::core::primitive::f64>),
        Conversion::Serde(WireType::String) => quote!(__rules::Serde<__codec::String>),
    }
}
