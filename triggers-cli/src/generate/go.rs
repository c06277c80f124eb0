//! Go, laid out as gofmt would have it.

use heck::ToUpperCamelCase;
use triggers_core::Manifest;
use triggers_core::manifest::Field;

use super::comment::comment;
use super::fields::{Detailed, type_of};
use super::names::{identifiers, is_among};
use crate::half::Half;

/// Words that Go's style writes in capitals.
const INITIALISMS: &str = "api db dns html http https id ip json sku sql ttl uid uri url utc uuid";

pub(super) fn package(service: &str, manifest: &Manifest) -> String {
    let lookups = &manifest.runtime_lookups;
    let mut text = format!("// Package lookups has the lookups of {service}.\npackage lookups\n");
    let stems = identifiers(lookups.iter().map(|lookup| &*lookup.name), "lookup", exported);
    for (lookup, stem) in lookups.iter().zip(stems) {
        let (name, record) = (&lookup.name, |half: Half| record(&half.fields(manifest, lookup)));
        text += &format!("\n// {stem}Lookup is a lookup's name.\nconst {stem}Lookup = {name:?}\n");
        text += &format!("\n// {stem}Params is what that lookup takes.\n");
        text += &format!("type {stem}Params {}\n", record(Half::Params));
        text += &format!("\n// {stem}Result is what that lookup answers.\n");
        text += &format!("type {stem}Result {}\n", record(Half::Result));
    }
    text
}

fn exported(words: &str) -> String {
    let capitalised = |word: &str| {
        if is_among(word, INITIALISMS) { word.to_uppercase() } else { word.to_upper_camel_case() }
    };
    words.split('_').map(capitalised).collect()
}

/// One field of a struct.
struct Line {
    comment: String,
    name: String,
    ty: String,
    tag: String,
}

fn record(fields: &[Detailed<'_>]) -> String {
    if fields.is_empty() {
        return "struct{}".to_owned();
    }
    let names = identifiers(fields.iter().map(|(field, _)| &*field.name), "field", exported);
    let line = |(&(field, details), name): (&Detailed<'_>, String)| Line {
        comment: comment(details, "\t//"),
        name,
        ty: go_type(field),
        // A name that fits a tag has no quote, backslash or comma to escape.
        tag: format!("{}{}", field.name, if field.required { "" } else { ",omitempty" }),
    };
    let lines: Vec<_> = fields.iter().zip(names).map(line).collect();

    let mut text = "struct {\n".to_owned();
    // gofmt aligns the columns afresh after each comment.
    for block in lines.chunk_by(|_, next| next.comment.is_empty()) {
        let name_width = block.iter().map(|line| line.name.len()).max().unwrap_or_default();
        let type_width = block.iter().map(|line| line.ty.len()).max().unwrap_or_default();
        for Line { comment, name, ty, tag } in block {
            text += &format!("{comment}\t{name:name_width$} {ty:type_width$} `json:\"{tag}\"`\n");
        }
    }
    text + "}"
}

fn go_type(field: &Field) -> String {
    let pointer = if field.required { "" } else { "*" };
    format!("{pointer}{}", type_of(field, ["int64", "bool", "string", "float64"]))
}
