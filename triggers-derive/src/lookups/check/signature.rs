//! A lookup is `fn name(&self, params: P) -> T;`, with or without `async`.

use quote::ToTokens;
use syn::{Receiver, ReceiverKind, Safety, TraitItem, Type};

use super::{async_trait, generics_place};
use crate::lookups::model::{Method, Service};
use crate::lookups::types;
use crate::refusal::{Place, Refusal};

pub fn mistakes(service: &Service, method: &Method) -> Vec<Refusal> {
    // A helper breaks most of the other rules too, and has made only one mistake.
    if let Some(refusal) = body(method) {
        return vec![refusal];
    }
    // `#[async_trait]` above our attribute has made the method generic, and boxed its future.
    if method.item.sig.generics.lifetimes().any(|it| it.lifetime.ident == "async_trait") {
        return vec![async_trait(Place::of(method.ident()))];
    }
    let all = [
        qualifier(method),
        generics(service, method),
        receiver(method),
        params(service, method),
        return_type(service, method),
    ];
    all.into_iter().flatten().collect()
}

/// Whether the method's types can be named outside the trait.
pub fn stands_alone(service: &Service, method: &Method) -> bool {
    let arguments = method.arguments().into_iter().map(|argument| &*argument.ty);
    arguments.chain(method.returns()).all(|ty| service.can_name(method, ty))
}

fn body(method: &Method) -> Option<Refusal> {
    method.item.default.as_ref()?;
    Some(Refusal::new(
        "not_a_lookup",
        Place::of(method.ident()),
        format_args!(
            "`{}` has a body, but each method here is a lookup that the `impl` must answer",
            method.ident()
        ),
        "move a lookup's body to the `impl`, and move a helper out of the trait",
    ))
}

fn qualifier(method: &Method) -> Option<Refusal> {
    let sig = &method.item.sig;
    let (place, word) = match (method.visibility, &sig.constness, &sig.safety, &sig.abi) {
        (Some(place), ..) => (place, "pub"),
        (_, Some(token), ..) => (Place::of(token), "const"),
        (_, _, Safety::Unsafe(token), _) => (Place::of(token), "unsafe"),
        (.., Some(abi)) => (Place::of(abi), "extern"),
        _ => return None,
    };
    Some(Refusal::new(
        "not_a_lookup",
        place,
        format_args!("`{}` is `{word}`, but a lookup is a plain `fn` or `async fn`", sig.ident),
        format_args!("remove `{word}`"),
    ))
}

fn generics(service: &Service, method: &Method) -> Option<Refusal> {
    let place = generics_place(&method.item.sig.generics).or_else(|| {
        let returns = method.returns().map(|ty| types::output_of_future(ty).unwrap_or(ty));
        let arguments = method.arguments().into_iter().map(|argument| &*argument.ty);
        let word = arguments.chain(returns).find_map(types::chosen_by_impl)?;
        // An associated type is refused where it is declared.
        let has_type = service.others.iter().any(|item| matches!(item, TraitItem::Type(_)));
        (word != "Self" || !has_type).then(|| Place::of(&word))
    })?;
    Some(Refusal::new(
        "generic_lookup",
        place,
        format_args!(
            "`{}` is generic, but a lookup declares one list of params and one of results",
            method.ident()
        ),
        "use concrete types and no generics; other types make another lookup",
    ))
}

fn receiver(method: &Method) -> Option<Refusal> {
    let (sig, ident) = (&method.item.sig, method.ident());
    let Some(receiver) = sig.receiver() else {
        return Some(Refusal::new(
            "bad_receiver",
            Place::of(ident),
            format_args!("`{ident}` does not take `&self`, through which a lookup reads its state"),
            "add `&self` before the params",
        ));
    };
    if is_shared(receiver) {
        return None;
    }
    Some(Refusal::new(
        "bad_receiver",
        Place::of(receiver),
        format_args!("`{ident}` must take `&self`, because its requests run at the same time"),
        "write `&self`, and keep what changes in a `Mutex` or an atomic",
    ))
}

fn is_shared(receiver: &Receiver) -> bool {
    // Any other lifetime is a generic parameter, and is refused as one.
    matches!(&receiver.kind, ReceiverKind::Reference(_, lifetime, None)
        if lifetime.as_ref().is_none_or(|lifetime| lifetime.ident != "static"))
}

fn params(service: &Service, method: &Method) -> Option<Refusal> {
    let ident = method.ident();
    let (place, problem, fix) = match method.arguments()[..] {
        [] => (
            Place::of(ident),
            format!("`{ident}` takes no params, but a lookup takes one struct of them"),
            "take a struct that derives `LookupParams`; it may have no fields",
        ),
        [argument] if !borrows(service, method, &argument.ty) => return None,
        [argument] => (
            Place::of(&argument.ty),
            format!("`{ident}` borrows its params, but they are decoded for each request"),
            "take the struct by value",
        ),
        [first, .., last] => (
            Place { first: Place::of(&first.pat).first, last: Place::of(last).last },
            format!("`{ident}` takes several arguments, but a lookup takes one struct of params"),
            "make them the fields of a struct that derives `LookupParams`; state belongs in `self`",
        ),
    };
    Some(Refusal::new("bad_params", place, problem, fix))
}

fn return_type(service: &Service, method: &Method) -> Option<Refusal> {
    let ident = method.ident();
    let Some(returns) = method.returns() else {
        return Some(Refusal::new(
            "bad_return",
            Place::of(ident),
            format_args!("`{ident}` returns nothing, but a lookup answers with a result"),
            "return `Answer<R>`, where the struct `R` derives `LookupResult`",
        ));
    };
    let (problem, fix) = if let Some(output) = types::output_of_future(returns) {
        (
            format!("`{ident}` returns a future, but a plain `fn` here is a lookup that blocks"),
            format!(
                "make it an `async fn` that returns `{}`; its future will be `Send`",
                spell(output)
            ),
        )
    } else if borrows(service, method, returns) {
        (
            format!("`{ident}` returns a borrow, but its answer is sent after it has returned"),
            "return a result and an error that own their data".to_owned(),
        )
    } else {
        return None;
    };
    Some(Refusal::new("bad_return", Place::of(returns), problem, fix))
}

/// A borrow for a lifetime that is a generic parameter is refused there, and not again.
fn borrows(service: &Service, method: &Method, ty: &Type) -> bool {
    let generics = [&service.header.generics, &method.item.sig.generics];
    types::borrows(ty) && generics.iter().all(|generics| generics.lifetimes().next().is_none())
}

/// The type as its author would write it, without the spaces that tokens print with.
fn spell(ty: &Type) -> String {
    let text = ty.to_token_stream().to_string();
    let tightened = [(" <", "<"), ("< ", "<"), (" >", ">"), (" ,", ","), (" :: ", "::")];
    tightened.iter().fold(text, |text, (loose, tight)| text.replace(loose, tight))
}
