//! Python, laid out as ruff's defaults would have it.

use heck::ToUpperCamelCase;
use triggers_core::manifest::{Declaration, Field};

use super::names::{identifiers, is_among};
use super::type_of;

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

pub(super) fn module(service: &str, lookups: &[Declaration]) -> String {
    let names = || lookups.iter().map(|lookup| &*lookup.name);
    let constants = identifiers(names(), "lookup", str::to_uppercase);
    let stems = identifiers(names(), "lookup", str::to_upper_camel_case);

    let (mut assignments, mut models) = (String::new(), String::new());
    for ((lookup, constant), stem) in lookups.iter().zip(constants).zip(stems) {
        assignments += &assignment(&format!("{constant}_LOOKUP"), &format!("{:?}", lookup.name));
        models += &format!("\n\nclass {stem}Params(BaseModel):\n{}", body(&lookup.params));
        models += &format!("\n\nclass {stem}Result(BaseModel):\n{}", body(&lookup.result_fields));
    }

    let text = format!("\"\"\"The lookups of {service}.\"\"\"\n");
    if lookups.is_empty() {
        return text;
    }
    let imports = if models.contains("= Field(") { "BaseModel, Field" } else { "BaseModel" };
    format!("{text}\nfrom pydantic import {imports}\n\n{assignments}{models}")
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

fn body(fields: &[Field]) -> String {
    if fields.is_empty() {
        return "    pass\n".to_owned();
    }
    let names = identifiers(fields.iter().map(|field| &*field.name), "field", attribute);
    fields.iter().zip(names).map(|(field, name)| line(field, &name) + "\n").collect()
}

fn line(field: &Field, name: &str) -> String {
    let ty = type_of(field, ["int", "bool", "str", "float"]);
    let head = format!("    {name}: {ty}{}", if field.required { "" } else { " | None" });
    if name == field.name {
        return if field.required { head } else { head + " = None" };
    }

    let mut arguments = vec![format!("alias={:?}", field.name)];
    if !field.required {
        arguments.insert(0, "default=None".to_owned());
    }
    let one_line = format!("{head} = Field({})", arguments.join(", "));
    if one_line.len() <= WIDTH {
        return one_line;
    }
    format!("{head} = Field(\n        {},\n    )", arguments.join(",\n        "))
}
