//! Rust, laid out as rustfmt's defaults would have it.

mod scalars;
mod service;

use std::collections::BTreeSet;

use heck::ToUpperCamelCase;
use triggers_core::Manifest;
use triggers_core::manifest::Field;

pub(super) use self::scalars::can_declare;
use self::scalars::{FieldSpelling, Scalars};
use super::fields::{Detailed, type_of};
use super::names::{Names, identifiers, is_among};
use crate::half::Half;
use crate::wire_names::is_snake_case;

/// rustfmt's `max_width` and `chain_width`.
const WIDTH: usize = 100;
const CHAIN_WIDTH: usize = 60;

const KEYWORDS: &str = "abstract as async await become box break const continue do dyn else enum \
    extern false final fn for gen if impl in let loop macro match mod move mut override priv pub \
    ref return static struct trait true try type typeof unsafe unsized use virtual where while \
    yield";

/// The names in capitals that the module uses, and so must not define.
const USED_TYPES: &str = "Answer BuildError CustomScalar Err Lookup LookupParams LookupResult \
    LookupScalar Manifest None Ok Option Result Rfc3339 Self Some String SystemTime UnixMillis \
    UnixSeconds";

pub(super) fn module(service: &str, manifest: &Manifest) -> String {
    let lookups = &manifest.runtime_lookups;
    let names = || lookups.iter().map(|lookup| &*lookup.name);
    let constants = identifiers(names(), "lookup", str::to_uppercase);
    let stems = identifiers(names(), "lookup", |words| match words {
        // `LookupParams` and `LookupResult` are the derives' names.
        "lookup" => "TheLookup".to_owned(),
        _ => words.to_upper_camel_case(),
    });

    let structs = stems.iter().flat_map(|stem| [format!("{stem}Params"), format!("{stem}Result")]);
    let used = USED_TYPES.split_whitespace().map(String::from);
    let mut type_names = Names::besides(used.chain(structs).chain(constants.iter().cloned()));
    let has_trait = !manifest.service.is_empty() && !lookups.is_empty();
    let trait_name = has_trait.then(|| {
        let name = type_names.claim(&manifest.service, "service", str::to_upper_camel_case);
        type_names.reserve([format!("{name}Service"), format!("{name}Client")]);
        name
    });
    let scalars = Scalars::of(manifest, &mut type_names);

    let mut text = format!("//! The lookups of {service}.\n");
    if scalars.adapters.contains("Rfc3339") {
        text += "//!\n//! They need the `rfc3339` feature of `triggers-core`.\n";
    }
    if scalars.imports.contains("LookupScalar") {
        text += "\n// The variants are named for the service's values.\n\
                 #![allow(clippy::enum_variant_names, clippy::upper_case_acronyms)]\n";
    }
    text += &imports(&scalars, !lookups.is_empty(), has_trait);
    if let Some(name) = trait_name {
        text += &service::item(&name, manifest, &stems);
    }
    for ((lookup, constant), stem) in lookups.iter().zip(&constants).zip(&stems) {
        text += &format!("\n/// The `{}` lookup.\n", lookup.name);
        text += &constant_item(constant, stem, &lookup.name);
        for (half, verb) in [(Half::Params, "takes"), (Half::Result, "answers")] {
            text += &format!("\n/// What [`{constant}`] {verb}.\n");
            text += &record(stem, half, &half.fields(manifest, lookup), &scalars);
        }
    }
    text + &scalars.items + &manifest_function(&constants)
}

fn imports(scalars: &Scalars<'_>, has_lookups: bool, has_trait: bool) -> String {
    let mut text = "\n".to_owned();
    if !scalars.adapters.is_empty() {
        text += "use std::time::SystemTime;\n\n";
    }
    let mut names = BTreeSet::from(["Manifest"]);
    names.extend(&scalars.imports);
    if !has_lookups {
        return text + &import("", &names) + "use triggers_core::manifest::BuildError;\n";
    }
    names.extend(["Lookup", "LookupParams", "LookupResult"]);
    if has_trait {
        names.extend(["Answer", "lookups"]);
    }
    text += "use triggers_core::manifest::BuildError;\n";
    text + &import("via::", &scalars.adapters) + &import("", &names)
}

fn import(module: &str, names: &BTreeSet<&str>) -> String {
    let list = Vec::from_iter(names.iter().copied()).join(", ");
    let line = match names.len() {
        0 => return String::new(),
        1 => format!("use triggers_core::{module}{list};"),
        _ => format!("use triggers_core::{module}{{{list}}};"),
    };
    if line.len() < WIDTH {
        line + "\n"
    } else {
        format!("use triggers_core::{module}{{\n    {list},\n}};\n")
    }
}

fn manifest_function(constants: &[String]) -> String {
    let mut calls = vec!["Manifest::builder(service)".to_owned()];
    calls.extend(constants.iter().map(|constant| format!(".declare({constant})")));
    calls.push(".build()".to_owned());
    let chain = calls.join(if calls.concat().len() <= CHAIN_WIDTH { "" } else { "\n        " });
    format!(
        "\n/// The manifest of a service that answers these lookups.\n\
         pub fn manifest(service: &str) -> Result<Manifest, BuildError> {{\n    {chain}\n}}\n"
    )
}

fn constant_item(constant: &str, stem: &str, name: &str) -> String {
    let mut head = format!("pub const {constant}: Lookup<{stem}Params, {stem}Result> =");
    if head.len() > WIDTH {
        head = format!("pub const {constant}: Lookup<\n    {stem}Params,\n    {stem}Result,\n> =");
    }
    assignment("", &head, "Lookup::new", name)
}

/// `head function("argument");`, where `head` ends with `=`.
fn assignment(indent: &str, head: &str, function: &str, argument: &str) -> String {
    let (head, value) = (format!("{indent}{head}"), format!("{function}({argument:?});"));
    let (last_line, deeper) = (head.lines().last().unwrap_or_default(), format!("{indent}    "));
    if last_line.len() + " ".len() + value.len() <= WIDTH {
        format!("{head} {value}\n")
    } else if deeper.len() + value.len() <= WIDTH {
        format!("{head}\n{deeper}{value}\n")
    } else {
        format!("{head} {function}(\n{deeper}{argument:?},\n{indent});\n")
    }
}

fn record<'a>(stem: &str, half: Half, fields: &[Detailed<'a>], scalars: &Scalars<'a>) -> String {
    let mut text = format!(
        "#[derive(Clone, Debug, PartialEq, Lookup{half:?})]\n#[manifest(callable)]\n\
         pub struct {stem}{half:?}"
    );
    if fields.is_empty() {
        return text + ";\n";
    }
    text += " {\n";
    let names = identifiers(fields.iter().map(|(field, _)| &*field.name), "field", unreserved);
    for (&(field, details), name) in fields.iter().zip(names) {
        let FieldSpelling { ty, option } = scalars.spelling(field, half, details);
        if name != field.name {
            text += &field_attribute(&format!("rename = {:?}", field.name));
        }
        if !is_snake_case(&field.name) {
            text += &field_attribute("any_case");
        }
        if let Some(option) = option {
            text += &field_attribute(&option);
        }
        let ty = if field.required { ty } else { format!("Option<{ty}>") };
        text += &format!("    pub {}: {ty},\n", raw(&name));
    }
    text + "}\n"
}

fn plain_type(field: &Field) -> &'static str {
    type_of(field, ["i64", "bool", "String", "f64"])
}

/// These three keywords cannot be raw identifiers.
fn unreserved(words: &str) -> String {
    match words {
        "crate" | "self" | "super" => format!("{words}_"),
        _ => words.to_owned(),
    }
}

fn raw(identifier: &str) -> String {
    format!("{}{identifier}", if is_among(identifier, KEYWORDS) { "r#" } else { "" })
}

/// An option of a variant or a method.
fn attribute(option: &str) -> String {
    attribute_within(WIDTH, option)
}

/// rustfmt keeps a column free for the field's comma.
fn field_attribute(option: &str) -> String {
    attribute_within(WIDTH - 1, option)
}

fn attribute_within(width: usize, option: &str) -> String {
    let line = format!("    #[manifest({option})]");
    if line.len() <= width {
        line + "\n"
    } else {
        format!("    #[manifest(\n        {option}\n    )]\n")
    }
}
