//! `LookupScalar` on a struct that holds one value.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::Type;

use super::Paths;
use super::judge::Judged;
use super::scalar::{Choice, Scalar, Value};
use crate::model::{Build, Container, Conversion, Newtype};
use crate::refusal::Place;
use crate::spelling;

pub fn expand(paths: &Paths, container: &Container, newtype: &Newtype) -> TokenStream {
    let (options, value) = (&container.options, newtype.value());
    let is_generic = !container.generics.params.is_empty();
    // `display` on the struct means its own impls. If it has none, it means those of the value.
    let is_display = options.conversion.is_display()
        && value.options.conversion.is_none()
        && options.build.is_none();
    let conversion = match &value.options.conversion {
        Conversion::None => &options.conversion,
        own => own,
    };
    let inner = Inner { container, newtype, judged: Judged { ty: value.ty, conversion } };

    let is_serde = matches!(options.conversion, Conversion::Serde(_));
    let mut scalar = if is_serde || (is_display && is_generic) {
        Scalar::of_any_shape(container, Place::of(container.ident), "OneValue")
    } else {
        let mut scalar = match options.build {
            Some(build) => inner.named(paths, build),
            None => inner.chosen(is_display),
        };
        scalar.value = Some(inner.value(paths));
        scalar
    };
    if (is_serde || is_display) && !spelling::is_standard_scalar(value.ty) {
        let (ty, whole) = (value.ty, &scalar.whole);
        let probe = quote!(__rules::Probe::<Self, #whole>);
        let inner_values = quote!(__rules::Probe::<#ty>::VALUES);
        scalar.list_values(
            &quote!(__codec::values_through(#inner_values?(), #probe::READER, #probe::WRITER)),
        );
    }
    scalar.expand(paths, container)
}

/// A newtype that may travel as the value inside it.
struct Inner<'a> {
    container: &'a Container<'a>,
    newtype: &'a Newtype<'a>,
    judged: Judged<'a>,
}

impl Inner<'_> {
    fn value(&self, paths: &Paths) -> Value {
        let (input, member) = (&paths.input, &self.newtype.value().member);
        let others = self.newtype.fields.iter().map(|field| &field.member);
        let markers = others.filter(|&other| other != member);
        Value {
            ty: self.judged.ty.to_token_stream(),
            wrapped: quote!(Self { #member: #input, #(#markers: ::core::marker::PhantomData,)* }),
            // A packed struct's field cannot be borrowed, only copied.
            unwrapped: match self.container.serde.is_packed() {
                true => quote!({ self.#member }),
                false => quote!(self.#member),
            },
        }
    }

    fn ask_of_value(&self) -> TokenStream {
        self.judged.ask(&quote!(__CHOICE.of_value))
    }

    fn computed(&self, choice: TokenStream) -> Choice {
        let mut choice = Choice::computed(self.container, Place::of(self.container.ident), choice);
        if let Choice::Computed { questions, .. } = &mut choice {
            questions.push(self.ask_of_value());
        }
        choice
    }

    /// For `inner` or `try_from`. A constant cannot name a generic parameter, so what depends on
    /// one is judged where the newtype is used.
    fn named(&self, paths: &Paths, build: Build) -> Scalar {
        let (ident, generics, ty) = (self.container.ident, self.container.generics, self.judged.ty);
        let (inside, facts) = (self.judged.route(), self.judged.facts_as_inner_value());
        let route = match build {
            Build::Inner => quote!(__rules::INNER),
            Build::TryFrom => quote!(__rules::TRY_FROM),
        };
        if spelling::mentions_a_parameter(&quote!(#ty #inside), generics) {
            let mut scalar = Scalar::new(quote!(()), inside, Choice::Known(route));
            let derived_trait = &paths.derived_trait;
            scalar
                .bounds
                .extend(self.judged.conversion.is_none().then(|| quote!(#ty: #derived_trait)));
            return scalar;
        }
        let has_impl = match build {
            Build::TryFrom if generics.params.is_empty() => {
                quote!(__rules::Probe::<#ident, #ty>::HAS_TRY_FROM)
            }
            _ => quote!(true),
        };
        let choice =
            quote!(__rules::Choice::named(#route, #has_impl, __rules::HasTryFrom).holding(#facts));
        let choice = match generics.params.is_empty() {
            true => self.computed(choice),
            false => Choice::Computed { choice, questions: vec![self.ask_of_value()] },
        };
        Scalar::new(quote!(()), inside, choice)
    }

    /// For a newtype that names no route, or only `display`.
    fn chosen(&self, is_display: bool) -> Scalar {
        let (ident, ty, serde) = (self.container.ident, self.judged.ty, &self.container.serde);
        let probe = |with: TokenStream| quote!(__rules::Probe::<#ident, #with>);
        let (text, inner) = (probe(quote!(__rules::Text)), probe(quote!(#ty)));
        let can_fail = |source: TokenStream| {
            let from = probe(source);
            quote!((#from::HAS_TRY_FROM & !#from::HAS_FROM))
        };
        let from_text = [quote!(&::core::primitive::str), quote!(__codec::String)].map(can_fail);
        let numbers = [quote!(i32), quote!(i64), quote!(u32), quote!(u64), quote!(f64)];
        let from_numbers = numbers.map(|number| can_fail(quote!(::core::primitive::#number)));

        let facts = self.judged.facts_as_inner_value();
        let is_converted = !self.judged.conversion.is_none();
        let has_own_format = match is_display {
            true => quote!(#text::READS | #text::WRITES),
            false => quote!(false),
        };
        let conversions = self.conversions();
        let deserializes_by_try_from = serde.type_try_from().is_some();
        let has_markers = self.newtype.fields.len() > 1;
        let may_be_an_object = self.newtype.value().ident.is_some()
            && !serde.transparent()
            && serde.type_into().is_none();
        let choice = self.computed(quote! {
            __rules::Newtype {
                value: #facts,
                is_converted: #is_converted,
                has_own_format: #has_own_format,
                serializes: #inner::SERIALIZES,
                deserializes: #inner::DESERIALIZES,
                conversions: #conversions,
                deserializes_by_try_from: #deserializes_by_try_from,
                has_markers: #has_markers,
                may_be_an_object: #may_be_an_object,
                has_try_from: #inner::HAS_TRY_FROM,
                has_from: #inner::HAS_FROM,
                parses_text: #text::READS #(| #from_text)*,
                checks_a_number: #(#from_numbers)|*,
                module: ::core::module_path!(),
            }
            .choose()
        });
        if is_display {
            return Scalar::new(quote!(__rules::Text), self.judged.route(), choice);
        }
        let mut scalar = Scalar::new(quote!(__rules::Serde<#ty>), self.judged.route(), choice);
        scalar.ask_what_it_wants();
        scalar
    }

    fn conversions(&self) -> TokenStream {
        let (serde, inner) = (&self.container.serde, self.judged.ty);
        let facts = |ty: Option<&Type>| {
            let (ty, conversion) = (ty.unwrap_or(inner), &Conversion::None);
            Judged { ty, conversion }.facts_as_inner_value()
        };
        match (serde.type_try_from(), serde.type_from(), serde.type_into()) {
            (None, None, None) => quote!(__rules::Conversions::None),
            (Some(source), None, None) if spelling::are_same(source, inner) => {
                quote!(__rules::Conversions::TryFromInner)
            }
            (try_from, from, into) => {
                let (source, target) = (facts(try_from.or(from)), facts(into));
                quote!(__rules::Conversions::Through([#source, #target]))
            }
        }
    }
}
