//! `LookupScalar` on a newtype, which travels as the type inside it and is built by its own
//! constructors.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::{Index, Type};

use super::{Paths, rules};
use crate::check::{self, Question, Rule};
use crate::model::{Container, Conversion, Direction, Newtype};
use crate::spelling;

pub fn expand(paths: &Paths, container: &Container, newtype: &Newtype) -> TokenStream {
    let Paths { private, derived_trait, input, output, .. } = paths;
    let scalar = Scalar::new(paths, container, newtype);
    let (inner, generics) = (scalar.inner, container.generics.split_for_impl().0);
    let for_newtype = scalar.for_newtype();

    let values = (0..newtype.fields.len()).map(|position| match position == newtype.position {
        true => quote!(#input),
        false => quote!(::core::marker::PhantomData),
    });
    let (inner_codec, constructors, sent) =
        (scalar.inner_codec(), scalar.constructors(), scalar.sent());
    let mut items = quote! {
        #[automatically_derived]
        impl #generics #private::Newtype<#inner> #for_newtype {
            const INNER: #private::Codec<#inner> = #inner_codec;
            const CONSTRUCTORS: #private::Constructors<Self, #inner> = #constructors;

            fn wrap(#input: #inner) -> Self {
                Self(#(#values),*)
            }

            fn write(&self, #output: #private::Output<'_, '_>) -> #private::Sent {
                <Self as #private::Newtype<#inner>>::INNER.write(&#sent, #output)
            }
        }
    };

    let (mut codec, limits) = (scalar.codec(), scalar.limits());
    let (asked, is_broken): (Vec<_>, Vec<_>) =
        scalar.checks().into_iter().map(|check| (check.asked, check.is_broken)).unzip();
    if !asked.is_empty() {
        // The rule's error is then the only one, wherever the newtype is used.
        codec = quote!(if #(#is_broken)||* { #private::Codec::EXCUSED } else { #codec });
        items.extend(quote!(const _: () = { let _ = [#(#asked),*]; };));
    }
    items.extend(quote! {
        #[automatically_derived]
        impl #generics #derived_trait #for_newtype {
            type __Limits = #limits;

            const __CODEC: #private::Codec<Self> = #codec;
        }
    });
    if scalar.is_generic() {
        let seen = scalar.what_was_seen();
        items.extend(quote! {
            #[automatically_derived]
            impl #generics #private::GenericNewtype #for_newtype { #seen }
        });
    }
    items
}

struct Scalar<'a> {
    paths: &'a Paths,
    container: &'a Container<'a>,
    newtype: &'a Newtype<'a>,
    name: String,
    inner: &'a Type,
    conversion: &'a Conversion,
    /// What serde's `try_from` or `from` names.
    source: Route<'a>,
    /// What serde's `into` names.
    target: Route<'a>,
}

/// The type that serde converts a newtype through, in one direction.
#[derive(Clone, Copy)]
enum Route<'a> {
    None,
    Inner,
    Other(&'a Type),
}

struct Check {
    asked: TokenStream,
    is_broken: TokenStream,
}

impl<'a> Scalar<'a> {
    fn new(paths: &'a Paths, container: &'a Container, newtype: &'a Newtype) -> Self {
        let (inner, serde) = (newtype.value().ty, &container.serde);
        let route = |ty| match ty {
            None => Route::None,
            Some(ty) if spelling::are_same(ty, inner) => Route::Inner,
            Some(ty) => Route::Other(ty),
        };
        Self {
            paths,
            container,
            newtype,
            name: container.ident.unraw().to_string(),
            inner,
            conversion: newtype.conversion(container),
            source: route(serde.type_try_from().or(serde.type_from())),
            target: route(serde.type_into()),
        }
    }

    fn is_generic(&self) -> bool {
        !self.container.generics.params.is_empty()
    }

    fn has_generic_inner(&self) -> bool {
        spelling::mentions_a_parameter(self.inner, self.container.generics)
    }

    /// `for Newtype<..> where ..`, with the bounds that a generic newtype needs.
    fn for_newtype(&self) -> TokenStream {
        let (krate, ident, inner) = (&self.paths.krate, self.container.ident, self.inner);
        if !self.is_generic() {
            return quote!(for #ident);
        }
        let (_, arguments, where_clause) = self.container.generics.split_for_impl();
        let own = where_clause.into_iter().flat_map(|clause| &clause.predicates);
        let mut bounds = quote!(#(#own,)* Self: 'static,);
        if self.has_generic_inner() {
            bounds.extend(match self.conversion {
                Conversion::None => quote!(#inner: #krate::LookupScalar,),
                Conversion::Display => {
                    quote!(#inner: ::core::str::FromStr + ::core::fmt::Display + 'static,)
                }
                Conversion::Via(adapter) => quote! {
                    #inner: 'static,
                    #adapter: #krate::via::FromWire<#inner> + #krate::via::ToWire<#inner>,
                },
            });
        }
        if let Route::Inner = self.source {
            bounds.extend(quote!(Self: ::core::convert::TryFrom<#inner>,));
        }
        if let Route::Inner = self.target {
            bounds.extend(quote!(Self: ::core::clone::Clone + ::core::convert::Into<#inner>,));
        }
        quote!(for #ident #arguments where #bounds)
    }

    /// The inner type's codec, as an expression that compiles whatever that type is.
    fn inner_codec(&self) -> TokenStream {
        let (private, inner) = (&self.paths.private, self.inner);
        let probe = quote!(#private::Probe::<#inner>);
        let Some(converter) = self.paths.converter(self.conversion) else {
            let hides_a_way_in = self.paths.hides_an_impl(inner, Direction::Params);
            return quote!(#probe::CODEC.hiding_checks(#hides_a_way_in));
        };
        let codec = self.paths.converted(inner, &converter);
        if !self.conversion.is_display() {
            return codec;
        }
        let name = &self.name;
        let is_time =
            if spelling::is_zoneless_time(inner) { quote!(true) } else { quote!(#probe::IS_TIME) };
        quote!(#codec.judged_by(#name).unless_time(#is_time))
    }

    /// Whether the newtype's `Deserialize`, if it has one, may hold checks that nothing else runs.
    fn consults_deserialize(&self) -> bool {
        let value = &self.newtype.value().options;
        matches!(self.source, Route::None)
            && !self.container.serde.transparent()
            && value.find(&["with", "deserialize_with", "as", "deserialize_as"]).is_none()
    }

    fn constructors(&self) -> TokenStream {
        let Paths { private, input, .. } = self.paths;
        let (name, inner) = (&self.name, self.inner);
        let (some, none) =
            (quote!(::core::option::Option::Some), quote!(::core::option::Option::None));
        let with = quote!(#private::With::<Self, #inner>);
        let try_from = match self.source {
            Route::Inner => quote! {
                try_from: #some(|#input| {
                    <Self as ::core::convert::TryFrom<#inner>>::try_from(#input).ok()
                }),
                is_from: false,
            },
            _ => quote!(try_from: #with::TRY_FROM, is_from: #with::IS_FROM,),
        };
        let deserialize = match self.consults_deserialize() {
            true => quote!(#private::Probe::<Self>::DESERIALIZE),
            false => none.clone(),
        };
        let list = if self.newtype.fields.len() == 1 {
            none
        } else {
            let fields = self.newtype.fields.iter().enumerate();
            let items = fields
                .filter(|(_, field)| !field.serde.skip_deserializing())
                .map(|(position, _)| position == self.newtype.position);
            quote!(#some(&[#(#items),*]))
        };
        quote! {
            #private::Constructors {
                name: #name,
                #try_from
                deserialize: #deserialize,
                serialize: #private::Probe::<#inner>::SERIALIZE,
                to_value: #private::Probe::<#inner>::TO_VALUE,
                list: #list,
                module: ::core::module_path!(),
            }
        }
    }

    /// The inner value that is sent for `self`.
    fn sent(&self) -> TokenStream {
        let (inner, position) = (self.inner, Index::from(self.newtype.position));
        match self.target {
            Route::Inner => quote! {
                <Self as ::core::convert::Into<#inner>>::into(::core::clone::Clone::clone(self))
            },
            // A packed struct's field cannot be borrowed, only copied.
            _ if self.container.serde.is_packed() => quote!({ self.#position }),
            _ => quote!(self.#position),
        }
    }

    /// The half of a codec that converts `newtype` through `other`, if it can.
    fn through(&self, newtype: &dyn ToTokens, other: &Type, half: &TokenStream) -> TokenStream {
        let private = &self.paths.private;
        quote!(#private::With::<#newtype, #private::SerdeAs<#other>>::#half)
    }

    fn codec(&self) -> TokenStream {
        let (private, inner, name) = (&self.paths.private, self.inner, &self.name);
        let mut codec = quote!(#private::Codec::newtype::<#inner>());
        if let Route::Other(source) = self.source {
            let reader = self.through(&quote!(Self), source, &quote!(READER));
            codec.extend(quote!(.reading_as(#reader).judged_by(#name)));
        }
        if let Route::Other(target) = self.target {
            let writer = self.through(&quote!(Self), target, &quote!(WRITER));
            codec.extend(quote!(.writing_as(#writer)));
        }
        if !self.newtype.prefers_own_format(self.container) {
            return codec;
        }
        let own_format = self.paths.own_format(&quote!(Self), name);
        quote!(#own_format.or(#codec))
    }

    /// A constant in a type cannot name a generic parameter, so a generic newtype goes by its inner
    /// type where it can, and otherwise is judged where it is used.
    fn limits(&self) -> TokenStream {
        let Paths { private, derived_trait, .. } = self.paths;
        let (ident, inner) = (self.container.ident, self.inner);
        if !self.is_generic() {
            self.paths.limits_of(&quote!(<#ident as #derived_trait>::__CODEC))
        } else if self.has_generic_inner() && self.conversion.is_none() {
            quote!(<#inner as #derived_trait>::__Limits)
        } else if self.has_generic_inner() || self.newtype.prefers_own_format(self.container) {
            quote!(#private::Limits)
        } else {
            self.paths.limits_of(&self.inner_codec())
        }
    }

    /// The rules that can be asked here. Those that would have to name a generic parameter cannot,
    /// and such a newtype is judged where it is used.
    fn checks(&self) -> Vec<Check> {
        let (paths, private, ident) = (self.paths, &self.paths.private, self.container.ident);
        let prefers_own_format = self.newtype.prefers_own_format(self.container);
        if self.has_generic_inner() || (self.is_generic() && prefers_own_format) {
            return Vec::new();
        }
        let shape_of = |codec: TokenStream| quote!(#private::Shape::to_judge(#codec));
        let unless_own_format = prefers_own_format.then(|| {
            let own_format = shape_of(paths.own_format(ident, ""));
            quote!(!#own_format.travels() &&)
        });
        let check = |rule: &Rule, is_broken: TokenStream| {
            let is_broken = quote!(#unless_own_format #is_broken);
            Check { asked: rules::ask(paths, rule, self.inner, 0, &is_broken), is_broken }
        };

        let shape = shape_of(self.inner_codec());
        let mut checks = Vec::new();
        for rule in check::newtype_rules(self.inner, self.conversion) {
            checks.push(check(&rule, rules::is_broken(paths, rule.broken_if, self.inner, &shape)));
        }
        // Both options nearly always name one type, and then rustc merges their errors.
        for (route, half) in [(self.source, quote!(READER)), (self.target, quote!(WRITER))] {
            let (Route::Other(other), false) = (route, self.is_generic()) else { continue };
            let half = self.through(ident, other, &half);
            let theirs =
                shape_of(quote!(#private::Codec::from_halves(#half, ::core::option::Option::None)));
            let rule = Rule::new("SameWireAs", Question::CannotTravel);
            let rule = Rule { argument: Some(other.to_token_stream()), ..rule };
            checks.push(check(&rule, quote!(#shape.disagrees_with(&#theirs))));
        }
        checks
    }

    /// The items of `GenericNewtype`.
    fn what_was_seen(&self) -> TokenStream {
        let (private, inner) = (&self.paths.private, self.inner);
        let constructors = quote!(<Self as #private::Newtype<#inner>>::CONSTRUCTORS);
        let consults_deserialize = self.consults_deserialize();
        let prefers_own_format = self.newtype.prefers_own_format(self.container);
        let bool = quote!(::core::primitive::bool);
        quote! {
            type Inner = #inner;

            const MISSES_DESERIALIZE: #bool =
                    #consults_deserialize & #constructors.deserialize.is_none();
            const MISSES_TRY_FROM: #bool = #constructors.try_from.is_none();
            const MISSES_FROM_STR: #bool = #prefers_own_format & !#private::Probe::<Self>::PARSES;
            const MISSES_DISPLAY: #bool = #prefers_own_format & !#private::Probe::<Self>::DISPLAYS;
        }
    }
}
