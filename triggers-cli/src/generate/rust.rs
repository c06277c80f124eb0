//! Rust, laid out as rustfmt's defaults would have it.

use heck::ToUpperCamelCase;
use triggers_core::manifest::{Declaration, Field};

use super::names::{identifiers, is_among};
use super::type_of;
use crate::wire_names::is_snake_case;

/// rustfmt's `max_width` and `chain_width`.
const WIDTH: usize = 100;
const CHAIN_WIDTH: usize = 60;

const KEYWORDS: &str = "abstract as async await become box break const continue do dyn else enum \
    extern false final fn for gen if impl in let loop macro match mod move mut override priv pub \
    ref return static struct trait true try type typeof unsafe unsized use virtual where while \
    yield";

pub(super) fn module(service: &str, lookups: &[Declaration]) -> String {
    let names = || lookups.iter().map(|lookup| &*lookup.name);
    let constants = identifiers(names(), "lookup", str::to_uppercase);
    let stems = identifiers(names(), "lookup", |words| match words {
        // `LookupParams` and `LookupResult` are the derives' names.
        "lookup" => "TheLookup".to_owned(),
        _ => words.to_upper_camel_case(),
    });

    let imports = match lookups {
        [] => "use triggers_core::Manifest;\nuse triggers_core::manifest::BuildError;",
        _ => {
            "use triggers_core::manifest::BuildError;\n\
             use triggers_core::{Lookup, LookupParams, LookupResult, Manifest};"
        }
    };
    let mut text = format!("//! The lookups of {service}.\n\n{imports}\n");
    for ((lookup, constant), stem) in lookups.iter().zip(&constants).zip(&stems) {
        text += &format!("\n/// The `{}` lookup.\n", lookup.name);
        text += &constant_item(constant, stem, &lookup.name);
        text += &format!("\n/// What [`{constant}`] takes.\n");
        text += &record(stem, "Params", &lookup.params);
        text += &format!("\n/// What [`{constant}`] answers.\n");
        text += &record(stem, "Result", &lookup.result_fields);
    }

    let mut calls = vec!["Manifest::builder(service)".to_owned()];
    calls.extend(constants.iter().map(|constant| format!(".declare({constant})")));
    calls.push(".build()".to_owned());
    let chain = calls.join(if calls.concat().len() <= CHAIN_WIDTH { "" } else { "\n        " });
    text + &format!(
        "\n/// The manifest of a service that answers these lookups.\n\
         pub fn manifest(service: &str) -> Result<Manifest, BuildError> {{\n    {chain}\n}}\n"
    )
}

fn constant_item(constant: &str, stem: &str, name: &str) -> String {
    let mut head = format!("pub const {constant}: Lookup<{stem}Params, {stem}Result> =");
    if head.len() > WIDTH {
        head = format!("pub const {constant}: Lookup<\n    {stem}Params,\n    {stem}Result,\n> =");
    }
    let value = format!("Lookup::new({name:?});");
    let last_line = head.lines().last().unwrap_or_default();
    if last_line.len() + " ".len() + value.len() <= WIDTH {
        format!("{head} {value}\n")
    } else if "    ".len() + value.len() <= WIDTH {
        format!("{head}\n    {value}\n")
    } else {
        format!("{head} Lookup::new(\n    {name:?},\n);\n")
    }
}

fn record(stem: &str, half: &str, fields: &[Field]) -> String {
    let mut text = format!(
        "#[derive(Clone, Debug, PartialEq, Lookup{half})]\n#[manifest(callable)]\n\
         pub struct {stem}{half}"
    );
    if fields.is_empty() {
        return text + ";\n";
    }
    text += " {\n";
    let names =
        identifiers(fields.iter().map(|field| &*field.name), "field", |words| match words {
            // These three cannot be raw identifiers.
            "crate" | "self" | "super" => format!("{words}_"),
            _ => words.to_owned(),
        });
    for (field, name) in fields.iter().zip(names) {
        if name != field.name {
            text += &attribute(&format!("rename = {:?}", field.name));
        }
        if !is_snake_case(&field.name) {
            text += &attribute("any_case");
        }
        let raw = if is_among(&name, KEYWORDS) { "r#" } else { "" };
        let ty = type_of(field, ["i64", "bool", "String", "f64"]);
        let ty = if field.required { ty.to_owned() } else { format!("Option<{ty}>") };
        text += &format!("    pub {raw}{name}: {ty},\n");
    }
    text + "}\n"
}

fn attribute(option: &str) -> String {
    let line = format!("    #[manifest({option})]\n");
    if line.len() <= WIDTH { line } else { format!("    #[manifest(\n        {option}\n    )]\n") }
}
