//! Finds every mistake in the trait that shows without knowing its types.

mod names;
mod signature;

use syn::{Generics, Meta, TraitItem};

use super::model::Service;
use crate::refusal::{Place, Refusal};

pub use names::is_valid_name;

pub struct Findings {
    pub refusals: Vec<Refusal>,
    /// Refusals that hold only where each of these `cfg` attributes does.
    pub conditional: Vec<(Vec<Meta>, Refusal)>,
    /// One for each method.
    pub verdicts: Vec<Verdict>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    /// It has the shape of a lookup.
    Lookup,
    /// It has not. It gets a constant and a client method all the same, so that their uses compile.
    StandIn,
    /// Its constant would be an earlier method's, so nothing is generated for it.
    SameConstant,
    /// An earlier method has its identifier, so the trait cannot keep it either.
    SameMethod,
}

pub fn service(service: &Service) -> Findings {
    let mut refusals = service.malformed.clone();
    refusals.extend(names::of_service(service));
    let generic = generics_place(&service.header.generics).map(|place| {
        Refusal::new(
            "generic_lookup",
            place,
            format_args!(
                "the trait `{}` is generic, but a service has one manifest",
                service.header.ident
            ),
            "remove the generics; the type that implements the trait may have its own",
        )
    });
    refusals.extend(generic.clone());
    let mut paths = service.header.attrs.iter().filter_map(|attr| attr.path().segments.last());
    refusals
        .extend(paths.find(|it| it.ident == "async_trait").map(|it| async_trait(Place::of(it))));
    refusals.extend(service.others.iter().map(not_a_lookup));

    let mut verdicts = Vec::new();
    for method in &service.methods {
        let mistakes = signature::mistakes(service, method);
        let is_lookup =
            mistakes.is_empty() && generic.is_none() && signature::stands_alone(service, method);
        verdicts.push(if is_lookup { Verdict::Lookup } else { Verdict::StandIn });
        refusals.extend(mistakes);
        refusals.extend(names::of_lookup(service, method));
    }
    let mut findings = Findings { refusals, conditional: Vec::new(), verdicts };
    names::refuse_repeats(&service.methods, &mut findings);
    findings
}

fn generics_place(generics: &Generics) -> Option<Place> {
    if generics.params.is_empty() {
        let clause = generics.where_clause.as_ref()?;
        (!clause.predicates.is_empty()).then(|| Place::of(clause))
    } else {
        Some(Place::of(generics))
    }
}

fn async_trait(place: Place) -> Refusal {
    Refusal::new(
        "not_a_lookup",
        place,
        "`async_trait` rewrites each method, but a lookup is a plain `fn` or `async fn`",
        "remove `#[async_trait]` from the trait and from its impls; their futures will be `Send`",
    )
}

fn not_a_lookup(item: &TraitItem) -> Refusal {
    let (place, what) = match item {
        TraitItem::Const(item) => {
            (Place::of(&item.ident), format!("the constant `{}`", item.ident))
        }
        TraitItem::Type(item) => (Place::of(&item.ident), format!("the type `{}`", item.ident)),
        TraitItem::Macro(item) => (Place::of(&item.mac), "a macro's call".to_owned()),
        item => (Place::of(item), "this item".to_owned()),
    };
    let fix = match item {
        TraitItem::Macro(_) => "write its methods out, or have the macro write the whole trait",
        _ => "move it out of the trait",
    };
    let problem = format!("{what} is not a lookup, and a service's trait holds nothing else");
    Refusal::new("not_a_lookup", place, problem, fix)
}
