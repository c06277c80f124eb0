//! `LookupParams` and `LookupResult`: one list of fields, which is the declaration and which the
//! codec walks.

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote};
use serde_derive_internals::attr::Default as SerdeDefault;
use syn::Index;

use super::Paths;
use super::judge::{self, Judged, Role};
use crate::check::{self, Findings, Question, Rule, StructDefault};
use crate::model::{Container, Conversion, Direction, Field};
use crate::spelling;

pub fn expand(
    paths: &Paths,
    container: &Container,
    all_fields: &[Field],
    direction: Direction,
) -> TokenStream {
    let (skipped, fields): (Vec<_>, Vec<_>) = all_fields.iter().partition(|field| {
        field.options.is_skipped(direction) && field.options.malformed.is_none()
    });
    let findings = check::record(container, &fields, direction);
    let record = Record { paths, container, fields: &fields, skipped: &skipped, direction };
    let table = record.table(&findings);
    // An option that cannot be read may have been meant as `callable`.
    let is_malformed = container.options.malformed.is_some();
    let is_refused = is_malformed || findings.rules.iter().any(Option::is_none);
    let Halves { answering, calling_trait, calling } =
        if is_refused { Halves::stand_in(paths, direction) } else { record.halves() };

    let Paths { krate, derived_trait, .. } = paths;
    let (ident, refusals) = (container.ident, &findings.refusals);
    let callable = (container.options.callable || is_malformed).then(|| {
        quote! {
            #[automatically_derived]
            impl #calling_trait for #ident { #calling }
        }
    });
    quote! {
        #(#refusals)*
        #[automatically_derived]
        impl #derived_trait for #ident {
            const FIELDS: &'static [#krate::InputField] = #table;
            #answering
        }
        #callable
    }
}

/// The two halves of a struct's codec, each as one method. They are `#[inline]` so that they are
/// compiled once, where they are called, and not also as functions of their own.
pub struct Halves {
    /// The half that a service uses.
    pub answering: TokenStream,
    pub calling_trait: TokenStream,
    /// The half that a caller uses.
    pub calling: TokenStream,
}

impl Halves {
    /// Halves that compile whatever the fields are, for a struct that is refused.
    pub fn stand_in(paths: &Paths, direction: Direction) -> Self {
        let never = quote!(::core::unreachable!());
        Self::new(paths, direction, &quote!(_), &never, &never)
    }

    fn new(
        paths: &Paths,
        direction: Direction,
        body: &TokenStream,
        answer: &TokenStream,
        call: &TokenStream,
    ) -> Self {
        let krate = &paths.krate;
        match direction {
            Direction::Params => Self {
                answering: quote! {
                    #[inline]
                    fn from_request(#body: &__codec::Body) -> __codec::Decoded<Self> { #answer }
                },
                calling_trait: quote!(#krate::CallableParams),
                calling: quote! {
                    #[inline] fn to_request(&self) -> __codec::Called<__codec::Request> { #call }
                },
            },
            Direction::Result => Self {
                answering: quote!(#[inline] fn to_reply(&self) -> __codec::Encoded { #answer }),
                calling_trait: quote!(#krate::CallableResult),
                calling: quote! {
                    #[inline]
                    fn from_reply(
                        #body: &__codec::Body,
                    ) -> __codec::Called<::core::option::Option<Self>> { #call }
                },
            },
        }
    }
}

fn judged<'a>(field: &'a Field) -> Judged<'a> {
    Judged { ty: field.ty, conversion: &field.options.conversion }
}

struct Record<'a> {
    paths: &'a Paths,
    container: &'a Container<'a>,
    fields: &'a [&'a Field<'a>],
    skipped: &'a [&'a Field<'a>],
    direction: Direction,
}

impl Record<'_> {
    /// The value of `FIELDS`, and before it the rules for options. rustc checks the types in a
    /// constant's body even if the struct is never used.
    fn table(&self, findings: &Findings) -> TokenStream {
        let (mut names, mut shapes, mut checks) = (Vec::new(), Vec::new(), Vec::new());
        for (position, (field, rules)) in self.fields.iter().zip(&findings.rules).enumerate() {
            // A field that is refused outright is left out, since no codec is written.
            let Some(rules) = rules else { continue };
            names.push(field.wire_name(self.direction));
            shapes.push(self.shape(field, position));
            checks.extend(rules.iter().map(|rule| self.ask(rule, field, position)));
        }
        checks.extend(findings.struct_default.as_ref().map(|found| self.ask_of_default(found)));

        let fields = quote!(&__codec::declare([#(#names),*], [#(#shapes),*]));
        if checks.is_empty() { fields } else { quote!({ let _ = [#(#checks),*]; #fields }) }
    }

    fn role(&self) -> Role {
        match self.container.options.callable {
            false => self.direction.pick(Role::Param, Role::ResultField),
            true => self.direction.pick(Role::CallableParam, Role::CallableResultField),
        }
    }

    /// Judges a field's type, and gives its `&'static Shape` with its options applied.
    fn shape(&self, field: &Field, position: usize) -> TokenStream {
        let (judged, ty) = (judged(field), field.ty);
        let shape = judged.shape(self.role(), position);

        let mut changes = TokenStream::new();
        if let Some((declared, _)) = field.options.declared {
            let declared = self.paths.field_type(declared);
            changes.extend(quote!(.declared_as(#declared)));
        }
        if let Conversion::Serde(_) = field.options.conversion {
            let (value, route) = (spelling::without_option(ty), judged.route());
            let probe = quote!(__rules::Probe::<#value, #route>);
            let values = self.direction.pick(quote!(ACCEPTED), quote!(VALUES));
            changes.extend(quote!(.with(#probe::#values, #probe::WANTED)));
        }
        if changes.is_empty() { shape } else { quote!(const { &#shape #changes }) }
    }

    fn answer(&self, question: Question, field: &Field) -> TokenStream {
        let facts = judged(field).facts(self.role(), None);
        match question {
            Question::IsOptional => quote!(#facts.is_optional()),
            Question::IsRequired => quote!(#facts.is_required()),
            Question::CannotTravelAs(declared) => {
                let declared = self.paths.field_type(declared);
                quote!(#facts.cannot_travel_as(#declared))
            }
        }
    }

    fn ask(&self, rule: &Rule, field: &Field, position: usize) -> TokenStream {
        let verdict = judge::refuse_if(&self.answer(rule.broken_if, field), rule.name);
        judge::ask(field.ty, rule.place, position, &verdict)
    }

    fn ask_of_default(&self, found: &StructDefault) -> TokenStream {
        let fields = found.fields.iter().map(|&position| self.fields[position]);
        let each_field = fields.map(|field| self.answer(Question::IsRequired, field));
        let verdict = judge::refuse_if(&quote!(#(#each_field)||*), "NoDefaults");
        judge::ask(self.container.ident, found.place, 0, &verdict)
    }

    fn halves(&self) -> Halves {
        let input = &self.paths.input;
        let (ok, some) = (quote!(__codec::Ok), quote!(__codec::Some));
        let is_callable = self.container.options.callable;
        let mut call = TokenStream::new();
        let answer = match self.direction {
            Direction::Params => {
                if is_callable {
                    call = self.encode(&quote!(encode_request));
                }
                let value = self.construct();
                self.decode(&quote!(decode_request), &quote!(#ok(()) => #ok(#value),))
            }
            Direction::Result => {
                if is_callable {
                    let value = self.construct();
                    let arms = quote! {
                        #ok(true) => #ok(#some(#value)),
                        #ok(false) => #ok(__codec::None),
                    };
                    call = self.decode(&quote!(decode_reply), &arms);
                }
                self.encode(&quote!(encode_reply))
            }
        };
        Halves::new(self.paths, self.direction, &quote!(#input), &answer, &call)
    }

    fn slots(&self) -> Vec<Index> {
        (0..self.fields.len()).map(Index::from).collect()
    }

    /// Calls `function` of the runtime on a tuple of empty slots. `arms` handle its success.
    fn decode(&self, function: &TokenStream, arms: &TokenStream) -> TokenStream {
        let Paths { derived_trait, input, output, .. } = self.paths;
        // Their types are inferred, which rustc checks sooner than types that are written.
        let (empty, slots) = (vec![quote!(__codec::None); self.fields.len()], self.slots());
        let mut by_name = slots.clone();
        by_name.sort_by_key(|slot| self.fields[slot.index as usize].wire_name(self.direction));
        quote! {
            let mut #output = (#(#empty,)*);
            match __codec::#function(
                #input,
                <Self as #derived_trait>::FIELDS,
                &[#(#by_name),*],
                &mut [#(__codec::slot(&mut #output.#slots)),*],
            ) {
                #arms
                __codec::Err(#input) => __codec::Err(#input),
            }
        }
    }

    /// The struct, from slots that have been filled. A skipped field is filled as serde would.
    fn construct(&self) -> TokenStream {
        let (input, output) = (&self.paths.input, &self.paths.output);
        let bindings: Vec<_> = (0..self.fields.len())
            .map(|slot| format_ident!("__field{slot}", span = Span::mixed_site()))
            .collect();
        let decoded = self.fields.iter().zip(&bindings);
        let mut values: Vec<_> =
            decoded.map(|(field, value)| (field.ident, quote!(#value))).collect();
        let whole_default = match self.container.serde.default() {
            SerdeDefault::None => None,
            SerdeDefault::Default => Some(quote!(<Self as ::core::default::Default>::default())),
            SerdeDefault::Path(make) => Some(quote!(#make())),
        };
        let mut needs_whole_default = false;
        for field in self.skipped {
            let ty = field.ty;
            match field.serde.default() {
                SerdeDefault::Path(make) => values.push((field.ident, quote!(#make()))),
                SerdeDefault::None if whole_default.is_some() => needs_whole_default = true,
                _ => values.push((field.ident, quote!(<#ty as __rules::Skippable>::fill()))),
            }
        }
        let (idents, values): (Vec<_>, Vec<_>) = values.into_iter().unzip();
        let value = if needs_whole_default {
            // No field can be moved out of a struct that has `Drop`, so the others are moved in.
            let mutable = (!idents.is_empty()).then(|| quote!(mut));
            quote!({ let #mutable #input = #whole_default; #(#input.#idents = #values;)* #input })
        } else {
            quote!(Self { #(#idents: #values,)* })
        };
        let otherwise = (!bindings.is_empty()).then(|| quote!(_ => __codec::unfilled(),));
        quote!(match #output { (#(__codec::Some(#bindings),)*) => #value, #otherwise })
    }

    /// Calls `function` of the runtime on the fields.
    fn encode(&self, function: &TokenStream) -> TokenStream {
        let derived_trait = &self.paths.derived_trait;
        let idents = self.fields.iter().map(|field| field.ident);
        // A packed struct's fields cannot be borrowed, only copied.
        let values = if self.container.serde.is_packed() {
            quote!(#(__codec::lend(&{ self.#idents })),*)
        } else {
            quote!(#(__codec::lend(&self.#idents)),*)
        };
        quote!(__codec::#function(<Self as #derived_trait>::FIELDS, &[#values]))
    }
}
