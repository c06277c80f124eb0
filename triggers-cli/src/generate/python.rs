//! Python, laid out as ruff's defaults would have it.

use heck::ToUpperCamelCase;
use triggers_core::Manifest;
use triggers_core::manifest::Field;

use super::comment::comment;
use super::fields::{Detailed, type_of};
use super::names::{identifiers, is_among};
use crate::half::Half;

/// ruff's `line-length`.
const WIDTH: usize = 88;

/// Keywords, the types that annotations need, a name that ruff finds ambiguous, and the attributes
/// of a Pydantic model.
const RESERVED: &str = "and as assert async await break class continue def del elif else except \
    finally for from global if import in is lambda nonlocal not or pass raise return try while \
    with yield bool float int str l construct copy dict from_orm json mro parse_file parse_obj \
    parse_raw register schema schema_json update_forward_refs validate model_computed_fields \
    model_config model_construct model_copy model_extra model_fields model_fields_set \
    model_json_schema model_parametrized_name model_post_init model_rebuild";

/// Without this, a field that has an alias cannot be set by its name, and is dumped under it.
const ALIAS_CONFIG: &str =
    "    model_config = ConfigDict(populate_by_name=True, serialize_by_alias=True)\n\n";

pub(super) fn module(service: &str, manifest: &Manifest) -> String {
    let lookups = &manifest.runtime_lookups;
    let names = || lookups.iter().map(|lookup| &*lookup.name);
    let constants = identifiers(names(), "lookup", str::to_uppercase);
    let stems = identifiers(names(), "lookup", str::to_upper_camel_case);

    let (mut assignments, mut models) = (String::new(), String::new());
    for ((lookup, constant), stem) in lookups.iter().zip(constants).zip(stems) {
        assignments += &assignment(&format!("{constant}_LOOKUP"), &format!("{:?}", lookup.name));
        for half in [Half::Params, Half::Result] {
            let body = body(&half.fields(manifest, lookup));
            models += &format!("\n\nclass {stem}{half:?}(BaseModel):\n{body}");
        }
    }

    let text = format!("\"\"\"The lookups of {service}.\"\"\"\n");
    if lookups.is_empty() {
        return text;
    }
    let imports = if models.contains(ALIAS_CONFIG) {
        "from typing import Annotated\n\nfrom pydantic import BaseModel, ConfigDict, Field"
    } else {
        "from pydantic import BaseModel"
    };
    format!("{text}\n{imports}\n\n{assignments}{models}")
}

/// ruff puts a long value in parentheses only if it then fits.
fn assignment(name: &str, value: &str) -> String {
    let line = format!("{name} = {value}");
    if line.len() > WIDTH && "    ".len() + value.len() <= WIDTH {
        format!("{name} = (\n    {value}\n)\n")
    } else {
        line + "\n"
    }
}

fn attribute(words: &str) -> String {
    // Pydantic warns of any field that starts with one of these.
    if words.starts_with("model_dump") || words.starts_with("model_validate") {
        format!("the_{words}")
    } else if is_among(words, RESERVED) {
        format!("{words}_")
    } else {
        words.to_owned()
    }
}

fn body(fields: &[Detailed<'_>]) -> String {
    if fields.is_empty() {
        return "    pass\n".to_owned();
    }
    let names = identifiers(fields.iter().map(|(field, _)| &*field.name), "field", attribute);
    let has_alias = fields.iter().zip(&names).any(|((field, _), name)| field.name != *name);
    let mut text = if has_alias { ALIAS_CONFIG } else { "" }.to_owned();
    for (&(field, details), name) in fields.iter().zip(names) {
        text += &comment(details, "    #");
        text += &line(field, &name);
    }
    text
}

fn line(field: &Field, name: &str) -> String {
    let (nullable, default) = if field.required { ("", "") } else { (" | None", " = None") };
    let ty = format!("{}{nullable}", type_of(field, ["int", "bool", "str", "float"]));
    if name == field.name {
        return format!("    {name}: {ty}{default}\n");
    }

    // Given `= Field(alias=..)`, a type checker would refuse the name as a keyword argument.
    let alias = format!("alias={:?}", field.name);
    let one_line = format!("    {name}: Annotated[{ty}, Field({alias})]{default}");
    if one_line.len() <= WIDTH {
        return one_line + "\n";
    }
    let mut call = format!("        Field({alias}),");
    if call.len() > WIDTH {
        call = format!("        Field(\n            {alias},\n        ),");
    }
    format!("    {name}: Annotated[\n        {ty},\n{call}\n    ]{default}\n")
}
