//! `LookupParams` and `LookupResult`: one table of columns, from which the declaration, the codec
//! and the type checks all read.

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{ToTokens, quote};
use serde_derive_internals::attr::Default as SerdeDefault;
use syn::Index;
use syn::ext::IdentExt;

use super::Paths;
use crate::check::{self, Findings, Rule, Verdict, When};
use crate::model::{Container, Direction, Field};
use crate::refusal::Place;

pub(super) fn expand(
    paths: &Paths,
    container: &Container,
    all_fields: &[Field],
    direction: Direction,
) -> TokenStream {
    let (skipped, fields): (Vec<_>, Vec<_>) = all_fields.iter().partition(|field| {
        field.options.is_skipped(direction) && field.options.malformed.is_none()
    });
    let findings = check::record(container, &fields, direction);
    let record = Record { paths, container, fields: &fields, direction };

    let columns =
        fields.iter().zip(&findings.verdicts).map(|(field, verdict)| record.column(field, verdict));
    let checks = record.checks(&findings);
    let codec = if findings.verdicts.iter().any(|verdict| matches!(verdict, Verdict::Refused(_))) {
        super::stand_in_codec(paths, direction)
    } else {
        let signature = codec_signature(paths, direction, &paths.input);
        let body = match direction {
            Direction::Params => record.decode(&skipped),
            Direction::Result => record.encode(),
        };
        quote!(#signature { #body })
    };

    let Paths { krate, private, derived_trait, .. } = paths;
    let (ident, count) = (container.ident, Literal::usize_unsuffixed(fields.len()));
    quote! {
        #[automatically_derived]
        impl #derived_trait for #ident {
            const FIELDS: &'static [#krate::InputField] = &#private::declare::<#count>(<Self as #derived_trait>::__COLUMNS);
            const __COLUMNS: &'static [#private::Column] = &[#(#columns),*];
            #codec
        }
        #checks
    }
}

pub(super) fn codec_signature(
    paths: &Paths,
    direction: Direction,
    body: &dyn ToTokens,
) -> TokenStream {
    let Paths { krate, private, .. } = paths;
    match direction {
        Direction::Params => {
            quote!(fn from_request(#body: &[::core::primitive::u8]) -> ::core::result::Result<Self, #krate::RequestError>)
        }
        Direction::Result => quote!(fn to_reply(&self) -> #private::Encoded),
    }
}

struct Record<'a> {
    paths: &'a Paths,
    container: &'a Container<'a>,
    /// Those that are not skipped.
    fields: &'a [&'a Field<'a>],
    direction: Direction,
}

impl Record<'_> {
    fn column(&self, field: &Field, verdict: &Verdict) -> TokenStream {
        let (private, ty) = (&self.paths.private, field.ty);
        let mut shape = match verdict {
            Verdict::Refused(_) => quote!(#private::Shape::EXCUSED),
            Verdict::ByType { .. } if field.options.display => {
                let shape = self.direction.pick(quote!(PARSED_SHAPE), quote!(SHOWN_SHAPE));
                quote!(#private::Probe::<#ty>::#shape.or_inner(#private::Inner::<#ty>::#shape, #private::Inner::<#ty>::NESTED))
            }
            Verdict::ByType { .. } => quote!(#private::Probe::<#ty>::SHAPE),
        };
        if let Some((declared, _)) = field.options.declared {
            let declared = self.field_type(declared);
            shape.extend(quote!(.declared_as(#declared)));
        }
        let name = field.wire_name(self.direction);
        quote!(#private::Column { name: #name, shape: #shape })
    }

    fn decode(&self, skipped: &[&Field]) -> TokenStream {
        let Paths { private, derived_trait, input, output, .. } = self.paths;
        let types = self.fields.iter().map(|field| field.ty);
        let idents = self.fields.iter().map(|field| field.ident);
        let slots: Vec<_> = (0..self.fields.len()).map(Index::from).collect();
        let mut by_name = slots.clone();
        by_name.sort_by_key(|slot| self.fields[slot.index as usize].wire_name(self.direction));
        let defaults = skipped.iter().map(|field| self.default(field));
        quote! {
            let mut #output = (#(#private::Empty::<#types>,)*);
            match #private::decode(#input, <Self as #derived_trait>::__COLUMNS, &[#(#by_name),*], &mut [#(&mut #output.#slots),*]) {
                ::core::result::Result::Ok(()) => ::core::result::Result::Ok(Self { #(#idents: #private::take(&mut #output.#slots),)* #(#defaults,)* }),
                ::core::result::Result::Err(#input) => ::core::result::Result::Err(#input),
            }
        }
    }

    /// Fills a skipped param as serde would.
    fn default(&self, field: &Field) -> TokenStream {
        let (private, ident) = (&self.paths.private, field.ident);
        let value = match (field.serde.default(), self.container.serde.default()) {
            (SerdeDefault::Path(make), _) => quote!(#make()),
            (SerdeDefault::None, SerdeDefault::Path(make)) => quote!(#make().#ident),
            (SerdeDefault::None, SerdeDefault::Default) => {
                quote!(<Self as ::core::default::Default>::default().#ident)
            }
            _ => {
                let ty = field.ty;
                quote!(<#ty as #private::SkippedParam>::fill())
            }
        };
        quote!(#ident: #value)
    }

    fn encode(&self) -> TokenStream {
        let Paths { private, derived_trait, .. } = self.paths;
        let idents = self.fields.iter().map(|field| field.ident);
        // A packed struct's fields cannot be borrowed, only copied.
        let values = if self.container.serde.is_packed() {
            quote!(#(&{ self.#idents }),*)
        } else {
            quote!(#(&self.#idents),*)
        };
        quote!(#private::encode(<Self as #derived_trait>::__COLUMNS, &[#values]))
    }

    /// One free `const _` a field: rustc evaluates those even if the struct is never used, and
    /// reports a panic in each.
    fn checks(&self, findings: &Findings) -> TokenStream {
        let mut checks =
            TokenStream::from_iter(findings.refusals.iter().map(ToTokens::to_token_stream));
        if let Some((indices, refusal)) = &findings.unless_options {
            let (shapes, refuse) =
                (indices.iter().map(|&index| self.shape(index)), self.paths.refuse(refusal));
            checks.extend(quote!(const _: () = if #(!#shapes.is_optional())||* { #refuse };));
        }
        for (index, verdict) in findings.verdicts.iter().enumerate() {
            checks.extend(match verdict {
                Verdict::Refused(refusal) => refusal.to_token_stream(),
                Verdict::ByType { hint, rules } => self.type_check(index, hint, rules),
            });
        }
        checks
    }

    fn type_check(&self, index: usize, hint: &str, rules: &[Rule]) -> TokenStream {
        let (ident, field) = (self.container.ident, self.fields[index]);
        let name = field.ident.map(|ident| ident.unraw().to_string()).unwrap_or_default();
        let (function, arguments) = if hint.is_empty() && name == field.wire_name(self.direction) {
            (self.direction.pick(quote!(judge_param), quote!(judge_result)), quote!(#index))
        } else {
            (
                self.direction.pick(quote!(explain_param), quote!(explain_result)),
                quote!(#index, #name, #hint),
            )
        };
        let judge = self.paths.judge(Place::of(field.ty), quote!(#function::<#ident>), arguments);
        if rules.is_empty() {
            return quote!(const _: () = #judge;);
        }
        let shape = self.shape(index);
        let rules = rules.iter().map(|rule| match rule {
            Rule::Refuse(when, refusal) => {
                let refuse = self.paths.refuse(refusal);
                match when {
                    When::Always => refuse,
                    When::Option => quote!(if #shape.is_optional() { #refuse }),
                    When::NotOption => quote!(if !#shape.is_optional() { #refuse }),
                }
            }
            Rule::Override(declared, place) => {
                let declared = self.field_type(declared);
                self.paths.judge(*place, quote!(judge_override), quote!(&#shape, #declared, #name))
            }
        });
        quote!(const _: () = { #judge; #(#rules;)* };)
    }

    fn shape(&self, index: usize) -> TokenStream {
        let (ident, derived_trait) = (self.container.ident, &self.paths.derived_trait);
        quote!(<#ident as #derived_trait>::__COLUMNS[#index].shape)
    }

    fn field_type(&self, variant: &str) -> TokenStream {
        let (krate, variant) = (&self.paths.krate, Ident::new(variant, Span::call_site()));
        quote!(#krate::FieldType::#variant)
    }
}
