//! Go, laid out as gofmt would have it.

use heck::ToUpperCamelCase;
use triggers_core::manifest::{Declaration, Field};

use super::names::{identifiers, is_among};
use super::type_of;

/// Words that Go's style writes in capitals.
const INITIALISMS: &str = "api db dns html http https id ip json sku sql ttl uid uri url utc uuid";

pub(super) fn package(service: &str, lookups: &[Declaration]) -> String {
    let mut text = format!("// Package lookups has the lookups of {service}.\npackage lookups\n");
    let stems = identifiers(lookups.iter().map(|lookup| &*lookup.name), "lookup", exported);
    for (Declaration { name, params, result_fields, .. }, stem) in lookups.iter().zip(stems) {
        text += &format!("\n// {stem}Lookup is a lookup's name.\nconst {stem}Lookup = {name:?}\n");
        text += &format!("\n// {stem}Params is what that lookup takes.\n");
        text += &format!("type {stem}Params {}\n", record(params));
        text += &format!("\n// {stem}Result is what that lookup answers.\n");
        text += &format!("type {stem}Result {}\n", record(result_fields));
    }
    text
}

fn exported(words: &str) -> String {
    let capitalised = |word: &str| {
        if is_among(word, INITIALISMS) { word.to_uppercase() } else { word.to_upper_camel_case() }
    };
    words.split('_').map(capitalised).collect()
}

fn record(fields: &[Field]) -> String {
    if fields.is_empty() {
        return "struct{}".to_owned();
    }
    let names = identifiers(fields.iter().map(|field| &*field.name), "field", exported);
    let go_type = |field: &Field| {
        let pointer = if field.required { "" } else { "*" };
        format!("{pointer}{}", type_of(field, ["int64", "bool", "string", "float64"]))
    };
    let types: Vec<_> = fields.iter().map(go_type).collect();
    let widest = |column: &[String]| column.iter().map(String::len).max().unwrap_or_default();
    let (name_width, type_width) = (widest(&names), widest(&types));

    let mut text = "struct {\n".to_owned();
    for ((field, name), ty) in fields.iter().zip(&names).zip(&types) {
        // A name that fits a tag has no quote, backslash or comma to escape.
        let tag = format!("{}{}", field.name, if field.required { "" } else { ",omitempty" });
        text += &format!("\t{name:name_width$} {ty:type_width$} `json:\"{tag}\"`\n");
    }
    text + "}"
}
