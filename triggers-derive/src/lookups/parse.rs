//! Reads the attribute's options and the trait into the model.

use std::mem;

use darling::FromMeta;
use darling::ast::NestedMeta;
use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, ItemTrait, Meta, Path, TraitItem, TraitItemFn, Visibility};

use super::attributes;
use super::model::{Method, Name, Options, Service};
use crate::refusal::{Place, Refusal};

/// The options that one attribute takes, each as an example.
struct Known {
    attribute: &'static str,
    examples: &'static [&'static str],
}

const ON_TRAIT: Known = Known {
    attribute: "`#[lookups(..)]`",
    examples: &[r#"service = "name""#, "callable", r#"crate = "path::to::triggers_core""#],
};

const ON_METHOD: Known =
    Known { attribute: "a lookup's `#[manifest(..)]`", examples: &[r#"rename = "wire-name""#] };

pub fn service(options: TokenStream, mut header: ItemTrait) -> Service {
    let mut malformed = Vec::new();
    let mut options = trait_options(options, &header, &mut malformed);
    for attr in take_ours(&mut header.attrs) {
        options.are_malformed = true;
        malformed.push(Refusal::new(
            "bad_attribute",
            Place::of(&attr.meta),
            format_args!("`#[manifest(..)]` has no meaning on the trait `{}`", header.ident),
            "write the service's options in `#[lookups(..)]`",
        ));
    }

    let (mut methods, mut others) = (Vec::new(), Vec::new());
    for item in mem::take(&mut header.items) {
        match item {
            TraitItem::Fn(item) => methods.push(method(item, None, &mut malformed)),
            other => match method_with_visibility.parse2(other.to_token_stream()) {
                Ok((item, place)) => methods.push(method(item, Some(place), &mut malformed)),
                Err(_) => others.push(other),
            },
        }
    }
    let inherited = attributes::inherited(&header.attrs);
    Service { header, options, inherited, methods, others, malformed }
}

/// syn leaves a trait's `pub fn` unparsed.
fn method_with_visibility(input: ParseStream) -> syn::Result<(TraitItemFn, Place)> {
    let attrs = input.call(Attribute::parse_outer)?;
    let visibility: Visibility = input.parse()?;
    Ok((TraitItemFn { attrs, ..input.parse()? }, Place::of(&visibility)))
}

fn trait_options(tokens: TokenStream, item: &ItemTrait, malformed: &mut Vec<Refusal>) -> Options {
    let mut options = Options::default();
    malformed.extend(ON_TRAIT.read(tokens, |option, meta| {
        match option {
            "service" => options.name = Some(name(meta)?),
            "crate" => options.krate = Some(Path::from_meta(meta).ok()?),
            _ => options.callable = meta.require_path_only().map(|_| true).ok()?,
        }
        Some(())
    }));
    options.are_malformed = !malformed.is_empty();
    if options.name.is_none() && !options.are_malformed {
        let example = item.ident.unraw().to_string().to_lowercase();
        malformed.push(Refusal::new(
            "bad_attribute",
            Place { first: Span::call_site(), last: Span::call_site() },
            format_args!("`{}` does not say which service it declares", item.ident),
            format_args!("give the name, as in `#[lookups(service = {example:?})]`"),
        ));
    }
    options
}

fn method(
    mut item: TraitItemFn,
    visibility: Option<Place>,
    malformed: &mut Vec<Refusal>,
) -> Method {
    let mut options = Vec::new();
    for attr in take_ours(&mut item.attrs) {
        match attr.meta {
            Meta::List(list) if list.path.is_ident("manifest") => options.push(list.tokens),
            meta if meta.path().is_ident("cfg_attr") => malformed.push(Refusal::new(
                "bad_attribute",
                Place::of(&meta),
                "`#[lookups]` runs before `cfg_attr` does, so it cannot tell this lookup's name",
                "write `#[manifest(..)]` without the `cfg_attr`",
            )),
            meta => malformed.push(ON_METHOD.not_a_list(Place::of(&meta))),
        }
    }
    options.retain(|tokens| !tokens.is_empty());
    let mut rename = None;
    malformed.extend(ON_METHOD.read(quote::quote!(#(#options),*), |_, meta| {
        rename = Some(name(meta)?);
        Some(())
    }));
    let inherited = attributes::inherited(&item.attrs);
    Method { item, visibility, rename, inherited }
}

/// Removes each attribute that is `manifest`, or that holds it in a `cfg_attr`.
fn take_ours(attrs: &mut Vec<Attribute>) -> Vec<Attribute> {
    let ours = |meta: &Meta| meta.path().is_ident("manifest").then(|| meta.clone());
    let is_ours = |attr: &mut Attribute| attributes::through_cfg_attr(&attr.meta, &ours).is_some();
    attrs.extract_if(.., is_ours).collect()
}

fn name(meta: &Meta) -> Option<Name> {
    let place = Place::of(&meta.require_name_value().ok()?.value);
    Some(Name { text: String::from_meta(meta).ok()?, place })
}

impl Known {
    /// Gives each known option to `apply`, which returns `None` if its value is of the wrong form.
    fn read(
        &self,
        tokens: TokenStream,
        mut apply: impl FnMut(&str, &Meta) -> Option<()>,
    ) -> Vec<Refusal> {
        let Ok(items) = NestedMeta::parse_meta_list(tokens.clone()) else {
            return vec![self.not_a_list(Place::of(&tokens))];
        };
        let (mut refusals, mut seen) = (Vec::new(), Vec::new());
        for item in &items {
            let place = Place::of(item);
            let NestedMeta::Meta(meta) = item else {
                refusals.push(self.not_a_list(place));
                continue;
            };
            let option = meta.path().to_token_stream().to_string();
            let (problem, fix) = match self.example_of(&option) {
                None => (format!("{} has no option `{option}`", self.attribute), self.offer()),
                Some(_) if seen.contains(&option) => {
                    (format!("the option `{option}` is given twice"), "keep one".to_owned())
                }
                Some(example) if apply(&option, meta).is_none() => {
                    (format!("the option `{option}` cannot be read"), format!("write `{example}`"))
                }
                Some(_) => {
                    seen.push(option);
                    continue;
                }
            };
            refusals.push(Refusal::new("bad_attribute", place, problem, fix));
        }
        refusals
    }

    fn example_of(&self, option: &str) -> Option<&str> {
        self.examples.iter().copied().find(|example| example.split(' ').next() == Some(option))
    }

    fn not_a_list(&self, place: Place) -> Refusal {
        let problem = format!("{} takes a list of named options", self.attribute);
        Refusal::new("bad_attribute", place, problem, self.offer())
    }

    fn offer(&self) -> String {
        format!("it takes `{}`", self.examples.join("`, `"))
    }
}
