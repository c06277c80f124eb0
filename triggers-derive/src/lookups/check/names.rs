//! The names of the service and of its lookups, on the wire and in what is generated.

use std::collections::HashMap;

use super::{Findings, Verdict};
use crate::lookups::model::{Method, Service};
use crate::refusal::{Place, Refusal};

const ALLOWED: &str = "1 to 128 of `A-Z`, `a-z`, `0-9`, `_` and `-`";

/// The rule of `Lookup::new`, which would otherwise refuse the name by a panic.
pub fn is_valid_name(name: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
    matches!(name.len(), 1..=128) && name.bytes().all(is_allowed)
}

pub fn of_service(service: &Service) -> Option<Refusal> {
    let name = service.options.name.as_ref().filter(|name| !is_valid_name(&name.text))?;
    Some(bad_name("service", &name.text, name.place, format!("use {ALLOWED}")))
}

pub fn of_lookup(service: &Service, method: &Method) -> Option<Refusal> {
    let name = method.name();
    if !is_valid_name(&name) {
        let fix = match method.rename {
            Some(_) => format!("use {ALLOWED}"),
            None => format!("add `#[manifest(rename = \"..\")]`, with {ALLOWED}"),
        };
        return Some(bad_name("lookup", &name, place_of_name(method), fix));
    }
    (service.options.callable && method.is_named_new()).then(|| {
        Refusal::new(
            "bad_name",
            Place::of(method.ident()),
            format_args!("a method cannot be `new`: `{}::new` is taken", service.client_ident()),
            format_args!(
                "rename it, and keep the lookup's name by `#[manifest(rename = {name:?})]`"
            ),
        )
    })
}

fn bad_name(kind: &str, name: &str, place: Place, fix: String) -> Refusal {
    let problem = format!("a {kind} cannot be named {name:?}: its name is part of a NATS subject");
    Refusal::new("bad_name", place, problem, fix)
}

fn place_of_name(method: &Method) -> Place {
    method.rename.as_ref().map_or_else(|| Place::of(method.ident()), |name| name.place)
}

/// Refuses each method that has an earlier one's name or constant.
pub fn refuse_repeats(methods: &[Method], findings: &mut Findings) {
    let mut by_name = HashMap::<_, Vec<usize>>::new();
    let mut by_constant = HashMap::<_, Vec<usize>>::new();
    for (position, method) in methods.iter().enumerate() {
        let same_name = by_name.entry(method.name()).or_default();
        let same_constant = by_constant.entry(method.constant()).or_default();
        let mut rivals = [&same_name[..], same_constant].concat();
        rivals.sort_unstable();
        rivals.dedup();
        same_name.push(position);
        same_constant.push(position);

        for earlier in rivals.into_iter().map(|rival| &methods[rival]) {
            let refusal = repeated(earlier, method);
            // Two methods under `cfg` may never be compiled together, and only rustc knows.
            let cfgs = [&earlier.inherited.cfgs[..], &method.inherited.cfgs].concat();
            if !cfgs.is_empty() {
                findings.conditional.push((cfgs, refusal));
                continue;
            }
            findings.refusals.push(refusal);
            if earlier.ident() == method.ident() {
                findings.verdicts[position] = Verdict::SameMethod;
            } else if earlier.constant() == method.constant() {
                findings.verdicts[position] = Verdict::SameConstant;
            }
            break;
        }
    }
}

fn repeated(earlier: &Method, method: &Method) -> Refusal {
    let (first, second, name) = (earlier.ident(), method.ident(), method.name());
    let (place, problem) = if first == second {
        (Place::of(second), format!("the trait has two methods named `{second}`"))
    } else if earlier.name() == name {
        let problem = format!("`{first}` and `{second}` are both the lookup {name:?}");
        (place_of_name(method), format!("{problem}, and a name has one handler"))
    } else {
        let constant = method.constant();
        (Place::of(second), format!("`{first}` and `{second}` both need the constant `{constant}`"))
    };
    Refusal::new("duplicate_lookup", place, problem, "rename or remove one")
}
