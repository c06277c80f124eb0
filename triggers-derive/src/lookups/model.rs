//! A service's trait, as the check and the expansion see it.

use proc_macro2::Ident;
use quote::format_ident;
use syn::ext::IdentExt;
use syn::{FnArg, ItemTrait, Meta, PatType, Path, TraitItem, TraitItemFn, Type};

use super::types;
use crate::refusal::{Place, Refusal};

pub struct Service {
    /// The trait without its items, and without our attributes.
    pub header: ItemTrait,
    pub options: Options,
    pub inherited: Inherited,
    pub methods: Vec<Method>,
    /// The trait's items that are not methods.
    pub others: Vec<TraitItem>,
    /// One refusal for each option that could not be read, on the trait or on a method.
    pub malformed: Vec<Refusal>,
}

#[derive(Default)]
pub struct Options {
    pub name: Option<Name>,
    pub callable: bool,
    pub krate: Option<Path>,
    /// An option that could not be read may have been meant as `callable`.
    pub are_malformed: bool,
}

/// A service's or a lookup's name on the wire.
pub struct Name {
    pub text: String,
    pub place: Place,
}

pub struct Method {
    /// The method without our attributes, and without a visibility.
    pub item: TraitItemFn,
    /// Where it says `pub`, which no trait's method may.
    pub visibility: Option<Place>,
    pub rename: Option<Name>,
    pub inherited: Inherited,
}

/// The attributes that follow an item into the code that is generated from it.
pub struct Inherited {
    pub docs: Vec<Meta>,
    pub cfgs: Vec<Meta>,
    pub deprecations: Vec<Meta>,
    pub allowed_lints: Vec<Meta>,
}

impl Service {
    pub fn service_ident(&self) -> Ident {
        format_ident!("{}Service", self.header.ident)
    }

    pub fn client_ident(&self) -> Ident {
        format_ident!("{}Client", self.header.ident)
    }

    /// Whether `ty`, from the signature of `method`, can be named outside the trait.
    pub fn can_name(&self, method: &Method, ty: &Type) -> bool {
        let mut parameters = Vec::new();
        for generics in [&self.header.generics, &method.item.sig.generics] {
            parameters.extend(generics.type_params().map(|parameter| &parameter.ident));
            parameters.extend(generics.const_params().map(|parameter| &parameter.ident));
        }
        types::stands_alone(ty, &parameters)
    }
}

impl Method {
    pub fn ident(&self) -> &Ident {
        &self.item.sig.ident
    }

    pub fn name(&self) -> String {
        match &self.rename {
            Some(name) => name.text.clone(),
            None => self.ident().unraw().to_string(),
        }
    }

    /// Whether it is named as the client's constructor is.
    pub fn is_named_new(&self) -> bool {
        self.ident().unraw() == "new"
    }

    pub fn constant(&self) -> Ident {
        format_ident!("{}", self.ident().unraw().to_string().to_uppercase())
    }

    /// The arguments after `self`. A lookup has one.
    pub fn arguments(&self) -> Vec<&PatType> {
        let typed = self.item.sig.inputs.iter().filter_map(|argument| match argument {
            FnArg::Typed(argument) => Some(argument),
            FnArg::Receiver(_) => None,
        });
        typed.collect()
    }

    pub fn returns(&self) -> Option<&Type> {
        match &self.item.sig.output {
            syn::ReturnType::Type(_, ty) => Some(ty),
            syn::ReturnType::Default => None,
        }
    }
}
