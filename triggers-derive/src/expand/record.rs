//! `LookupParams` and `LookupResult`: one list of fields, which is the declaration and which the
//! codec walks.

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{quote, quote_spanned};
use serde_derive_internals::attr::Default as SerdeDefault;
use syn::Index;

use super::{Paths, rules};
use crate::check::{self, Findings, Question, Rule, StructDefault};
use crate::model::{Container, Direction, Field};
use crate::refusal::Place;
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
    let Halves { answering, calling_trait, calling } = if findings.rules.iter().any(Option::is_none)
    {
        Halves::stand_in(paths, direction)
    } else {
        record.halves()
    };

    let Paths { krate, derived_trait, .. } = paths;
    let (ident, refusals) = (container.ident, &findings.refusals);
    let callable = container.options.callable.then(|| {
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
        let Paths { krate, private, .. } = paths;
        match direction {
            Direction::Params => Self {
                answering: quote! {
                        #[inline]
                fn from_request(#body: &#private::Body) -> #private::Decoded<Self> { #answer }
                    },
                calling_trait: quote!(#krate::CallableParams),
                calling: quote! {
                    #[inline] fn to_request(&self) -> #private::Called<#private::Request> { #call }
                },
            },
            Direction::Result => Self {
                answering: quote!(#[inline] fn to_reply(&self) -> #private::Encoded { #answer }),
                calling_trait: quote!(#krate::CallableResult),
                calling: quote! {
                    #[inline]
                    fn from_reply(
                        #body: &#private::Body,
                    ) -> #private::Called<::core::option::Option<Self>> { #call }
                },
            },
        }
    }
}

struct Record<'a> {
    paths: &'a Paths,
    container: &'a Container<'a>,
    fields: &'a [&'a Field<'a>],
    skipped: &'a [&'a Field<'a>],
    direction: Direction,
}

impl Record<'_> {
    /// The value of `FIELDS`, and before it the rules. rustc checks the types in a constant's body
    /// even if the struct is never used, and the body of an impl's constant may say `Self`.
    fn table(&self, findings: &Findings) -> TokenStream {
        let (mut names, mut shapes, mut checks) = (Vec::new(), Vec::new(), Vec::new());
        for (position, (field, rules)) in self.fields.iter().zip(&findings.rules).enumerate() {
            // A field that is refused outright is left out, since no codec is written.
            let Some(rules) = rules else { continue };
            names.push(field.wire_name(self.direction));
            shapes.push(self.declared_shape(field, position));
            checks.extend(rules.iter().map(|rule| self.ask(rule, field, position)));
        }
        checks.extend(findings.struct_default.as_ref().map(|found| self.ask_of_default(found)));

        let (private, are_params) = (&self.paths.private, self.direction == Direction::Params);
        let fields = quote!(&#private::declare(#are_params, [#(#names),*], [#(#shapes),*]));
        if checks.is_empty() { fields } else { quote!({ let _ = [#(#checks),*]; #fields }) }
    }

    /// The `&'static Shape` of a field, with its options applied.
    fn declared_shape(&self, field: &Field, position: usize) -> TokenStream {
        let (krate, ty, spelt) = (&self.paths.krate, field.ty, spelling::without_option(field.ty));
        let mut shape = if spelling::is_standard_scalar(self.direction.pick(ty, spelt))
            && check::is_ordinary(field)
        {
            // Most fields are of this kind, and asking for their role would take twice as long.
            quote!(<#ty as #krate::rules::Flat<0>>::SHAPE)
        } else if check::is_ordinary(field) {
            let role = match (self.direction, self.container.options.callable) {
                (Direction::Params, false) => "Param",
                (Direction::Params, true) => "CallableParam",
                (Direction::Result, false) => "ResultField",
                (Direction::Result, true) => "CallableResultField",
            };
            let role = Ident::new(role, Span::call_site());
            let position = Literal::usize_unsuffixed(position);
            let hides_an_impl = self.paths.hides_an_impl(spelt, self.direction);
            // rustc reports a failure at the type, and again at the whole path. With one span for
            // both, the two errors are the same, and it shows one.
            let place = Place::of(ty);
            let opening = quote_spanned!(place.first=> <);
            let closing = quote_spanned!(place.last=> ::Column);
            let column = quote!(#opening #ty as #krate::rules::#role<#position>> #closing);
            quote!(<#column>::SHAPE.unless_hiding(#hides_an_impl))
        } else {
            let shape = self.shape(field);
            quote!(const { &#shape })
        };
        if let Some((declared, _)) = field.options.declared {
            let declared = self.paths.field_type(declared);
            shape = quote!(const { &#shape.declared_as(#declared) });
        }
        shape
    }

    /// A field's `Shape`, as an expression that compiles whatever its type is.
    fn shape(&self, field: &Field) -> TokenStream {
        let (private, ty) = (&self.paths.private, field.ty);
        let probe = quote!(#private::Probe::<#ty>);
        let Some(converter) = self.paths.converter(&field.options.conversion) else {
            return quote!(#probe::SHAPE);
        };
        let (inside, whole) = (
            quote!(#private::Inside::<#ty, #converter>),
            quote!(#private::With::<#ty, #converter>),
        );
        let mut shape = quote! {
            #private::Shape::from_halves(
                [#inside::READING, #whole::READING],
                [#inside::WRITING, #whole::WRITING],
            )
        };
        if field.options.conversion.is_display() {
            let name = spelling::last_name(spelling::without_option(ty));
            shape.extend(name.map(|name| quote!(.judged_by(#name))));
            shape.extend(if spelling::is_zoneless_time(ty) {
                quote!(.unless_time(true))
            } else {
                quote!(.unless_time(#probe::IS_TIME || #inside::IS_TIME))
            });
        }
        quote!(#shape.unless_nested(#probe::IS_NESTED))
    }

    fn ask(&self, rule: &Rule, field: &Field, position: usize) -> TokenStream {
        let ty = spelling::without_option(field.ty);
        let is_broken = rules::is_broken(self.paths, rule.broken_if, ty, &self.shape(field));
        rules::ask(self.paths, rule, field.ty, position, &is_broken)
    }

    fn ask_of_default(&self, found: &StructDefault) -> TokenStream {
        let rule = Rule::new("NoDefaults", Question::IsRequired).at(found.place);
        let each_field = found.fields.iter().map(|&position| {
            let field = self.fields[position];
            rules::is_broken(self.paths, rule.broken_if, field.ty, &self.shape(field))
        });
        rules::ask(self.paths, &rule, self.container.ident, 0, &quote!(#(#each_field)||*))
    }

    fn halves(&self) -> Halves {
        let input = &self.paths.input;
        let (ok, some) = (quote!(::core::result::Result::Ok), quote!(::core::option::Option::Some));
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
                        #ok(false) => #ok(::core::option::Option::None),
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
        let Paths { private, derived_trait, input, output, .. } = self.paths;
        let (types, slots) = (self.fields.iter().map(|field| field.ty), self.slots());
        let mut by_name = slots.clone();
        by_name.sort_by_key(|slot| self.fields[slot.index as usize].wire_name(self.direction));
        quote! {
            let mut #output = (#(#private::Empty::<#types>,)*);
            match #private::#function(
                #input,
                <Self as #derived_trait>::FIELDS,
                &[#(#by_name),*],
                &mut [#(#private::slot(&mut #output.#slots)),*],
            ) {
                #arms
                ::core::result::Result::Err(#input) => ::core::result::Result::Err(#input),
            }
        }
    }

    /// The struct, from slots that have been filled.
    fn construct(&self) -> TokenStream {
        let Paths { private, output, .. } = self.paths;
        let (idents, slots) = (self.fields.iter().map(|field| field.ident), self.slots());
        let defaults = self.skipped.iter().map(|field| self.default(field));
        quote!(Self { #(#idents: #private::take(#output.#slots),)* #(#defaults,)* })
    }

    /// Fills a skipped field as serde would.
    fn default(&self, field: &Field) -> TokenStream {
        let (krate, ident, ty) = (&self.paths.krate, field.ident, field.ty);
        let value = match (field.serde.default(), self.container.serde.default()) {
            (SerdeDefault::Path(make), _) => quote!(#make()),
            (SerdeDefault::None, SerdeDefault::Path(make)) => quote!(#make().#ident),
            (SerdeDefault::None, SerdeDefault::Default) => {
                quote!(<Self as ::core::default::Default>::default().#ident)
            }
            _ => quote!(<#ty as #krate::rules::Skippable>::fill()),
        };
        quote!(#ident: #value)
    }

    /// Calls `function` of the runtime on the fields.
    fn encode(&self, function: &TokenStream) -> TokenStream {
        let Paths { private, derived_trait, .. } = self.paths;
        let idents = self.fields.iter().map(|field| field.ident);
        // A packed struct's fields cannot be borrowed, only copied.
        let values = if self.container.serde.is_packed() {
            quote!(#(#private::lend(&{ self.#idents })),*)
        } else {
            quote!(#(#private::lend(&self.#idents)),*)
        };
        quote!(#private::#function(<Self as #derived_trait>::FIELDS, &[#values]))
    }
}
