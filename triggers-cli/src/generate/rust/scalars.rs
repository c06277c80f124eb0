//! The enums and the formats that a manifest's details describe.

use std::collections::{BTreeSet, HashMap, HashSet};

use heck::ToUpperCamelCase;
use serde_json::Value;
use triggers_core::manifest::{Field, FieldDetails};
use triggers_core::{FieldType, Manifest};

use super::{WIDTH, assignment, attribute, plain_type};
use crate::generate::fields::detailed_fields;
use crate::generate::names::{Names, identifiers};
use crate::half::Half;

/// How a field with details is declared.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Scalar<'a> {
    /// A `SystemTime`, through this adapter of ours.
    Time(&'static str),
    /// A newtype that names a format, around this plain type.
    Formatted(&'a str, &'static str),
    Names {
        values: Vec<&'a str>,
        has_catch_all: bool,
    },
    /// An enum that can also hold and send any other string.
    OpenNames {
        values: Vec<&'a str>,
        has_catch_all: bool,
    },
    Numbers {
        variants: Vec<(String, i64)>,
        has_catch_all: bool,
    },
}

/// `None` if no type that we can print would derive these details.
fn scalar<'a>(field: &Field, half: Half, details: &'a FieldDetails) -> Option<Scalar<'a>> {
    let FieldDetails { values, catch_all: has_catch_all, open, format, .. } = details;
    let (ty, has_catch_all) = (field.ty.scalar()?, *has_catch_all);
    if values.is_empty() {
        return Some(match (format.as_deref().filter(|_| !has_catch_all && !open)?, ty) {
            ("unix-seconds", FieldType::Int) => Scalar::Time("UnixSeconds"),
            ("unix-millis", FieldType::Int) => Scalar::Time("UnixMillis"),
            ("rfc3339", FieldType::String) => Scalar::Time("Rfc3339"),
            (format, _) => Scalar::Formatted(format, plain_type(field)),
        });
    }
    let mut seen = HashSet::new();
    if format.is_some() || !values.iter().all(|value| seen.insert(value)) {
        return None;
    }
    let names = || values.iter().map(Value::as_str).collect::<Option<_>>();
    match (ty, open) {
        (FieldType::String, false) => Some(Scalar::Names { values: names()?, has_catch_all }),
        (FieldType::String, true) if half == Half::Result => {
            Some(Scalar::OpenNames { values: names()?, has_catch_all })
        }
        (FieldType::Int | FieldType::Double, false) => {
            Some(Scalar::Numbers { variants: numbered_variants(details)?, has_catch_all })
        }
        _ => None,
    }
}

/// Each value with its variant's name. That is the manifest's, so that `diff` still knows the
/// variant, unless the manifest lacks a plain name for any of them.
fn numbered_variants(details: &FieldDetails) -> Option<Vec<(String, i64)>> {
    let numbers: Vec<_> = details.values.iter().map(Value::as_i64).collect::<Option<_>>()?;
    let is_plain = |name: &str| {
        let is_capitalised = name.starts_with(|it: char| it.is_ascii_uppercase());
        is_capitalised && name.chars().all(|it| it.is_ascii_alphanumeric()) && name != "Self"
    };
    let plain = details.variants.iter().filter(|(name, _)| is_plain(name));
    let names: HashMap<_, _> = plain.map(|(name, number)| (number.as_i64(), name)).collect();
    let given = |&number: &i64| Some(((*names.get(&Some(number))?).clone(), number));
    let made_up = |&number: &i64| {
        let word = if number < 0 { "Minus" } else { "Value" };
        (format!("{word}{}", number.unsigned_abs()), number)
    };
    let all_given = numbers.iter().map(given).collect::<Option<_>>();
    Some(all_given.unwrap_or_else(|| numbers.iter().map(made_up).collect()))
}

/// Whether the field's type will derive these details again.
pub(in crate::generate) fn can_declare(field: &Field, half: Half, details: &FieldDetails) -> bool {
    scalar(field, half, details).is_some()
}

/// The types that one module defines. Fields of one name and the same details share a type, and so
/// do all fields of one format.
#[derive(Default)]
pub(super) struct Scalars<'a> {
    types: HashMap<(&'a str, Scalar<'a>), String>,
    /// Their definitions.
    pub items: String,
    /// What they need from `triggers_core`, and from its `via`.
    pub imports: BTreeSet<&'static str>,
    pub adapters: BTreeSet<&'static str>,
}

/// A field's type, and the option of `#[manifest(..)]` that goes with it.
pub(super) struct FieldSpelling {
    pub ty: String,
    pub option: Option<String>,
}

impl<'a> Scalars<'a> {
    pub fn of(manifest: &'a Manifest, type_names: &mut Names) -> Self {
        let mut scalars = Self::default();
        for (_, half, field, details) in detailed_fields(manifest) {
            let Some(scalar) = scalar(field, half, details) else { continue };
            let key = (named_after(field, &scalar), scalar);
            if let Scalar::Time(adapter) = key.1 {
                scalars.adapters.insert(adapter);
            } else if !scalars.types.contains_key(&key) {
                let name = type_names.claim(key.0, "value", str::to_upper_camel_case);
                scalars.define(&name, &key.1);
                scalars.types.insert(key, name);
            }
        }
        scalars
    }

    pub fn spelling(
        &self,
        field: &'a Field,
        half: Half,
        details: Option<&'a FieldDetails>,
    ) -> FieldSpelling {
        match details.and_then(|details| scalar(field, half, details)) {
            None => FieldSpelling { ty: plain_type(field).to_owned(), option: None },
            Some(Scalar::Time(adapter)) => FieldSpelling {
                ty: "SystemTime".to_owned(),
                option: Some(format!("via = {adapter}")),
            },
            Some(scalar) => {
                let is_double = field.ty.scalar() == Some(FieldType::Double);
                let is_overridden = is_double && matches!(scalar, Scalar::Numbers { .. });
                FieldSpelling {
                    ty: self.types[&(named_after(field, &scalar), scalar)].clone(),
                    option: is_overridden.then(|| r#"type = "double""#.to_owned()),
                }
            }
        }
    }

    fn define(&mut self, name: &str, scalar: &Scalar<'_>) {
        let (import, item) = match scalar {
            Scalar::Time(_) => return,
            Scalar::Formatted(format, ty) => ("CustomScalar", newtype(name, format, ty)),
            Scalar::Names { values, has_catch_all } => {
                ("LookupScalar", enum_of_names(name, values, *has_catch_all))
            }
            Scalar::OpenNames { values, has_catch_all } => {
                ("LookupScalar", open_enum(name, values, *has_catch_all))
            }
            Scalar::Numbers { variants, has_catch_all } => {
                ("LookupScalar", enum_of_numbers(name, variants, *has_catch_all))
            }
        };
        self.imports.insert(import);
        self.items += &item;
    }
}

fn named_after<'a>(field: &'a Field, scalar: &Scalar<'a>) -> &'a str {
    match scalar {
        Scalar::Formatted(format, _) => format,
        _ => &field.name,
    }
}

fn newtype(name: &str, format: &str, ty: &str) -> String {
    let value = if ty == "String" { "self.0.clone()" } else { "self.0" };
    let constant = assignment("    ", "const FORMAT: Option<&'static str> =", "Some", format);
    format!(
        "
/// A value in a format of the service's own.
#[derive(Clone, Debug, PartialEq)]
pub struct {name}(pub {ty});

impl CustomScalar for {name} {{
    type Wire = {ty};

{constant}
    fn from_wire(wire: {ty}) -> Option<Self> {{
        Some(Self(wire))
    }}

    fn to_wire(&self) -> Option<{ty}> {{
        Some({value})
    }}
}}
"
    )
}

const ENUM_HEAD: &str = "
/// The values that a field can have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, LookupScalar)]
";

/// A manifest does not say which value is the catch-all, so that gets a variant of its own.
const CATCH_ALL_HEAD: &str = "    /// Any other value. It is read, and cannot be sent.
    #[serde(other, skip_serializing)]
";

/// A variant for each value, and then one that is named for `extra`.
fn variants(values: &[&str], extra: &str) -> (Vec<String>, String) {
    let style = |words: &str| match words {
        "self" => "Itself".to_owned(),
        _ => words.to_upper_camel_case(),
    };
    let variants = identifiers(values.iter().copied(), "value", style);
    let extra = Names::besides(variants.iter().cloned()).claim(extra, "value", style);
    (variants, extra)
}

fn enum_of_names(name: &str, values: &[&str], has_catch_all: bool) -> String {
    let (variants, catch_all) = variants(values, "unknown");
    let mut text = format!("{ENUM_HEAD}pub enum {name} {{\n");
    for (value, variant) in values.iter().zip(variants) {
        if variant != *value {
            text += &attribute(&format!("rename = {value:?}"));
        }
        text += &format!("    {variant},\n");
    }
    if has_catch_all {
        text += &format!("{CATCH_ALL_HEAD}    {catch_all},\n");
    }
    text + "}\n"
}

fn enum_of_numbers(name: &str, variants: &[(String, i64)], has_catch_all: bool) -> String {
    let mut text =
        format!("{ENUM_HEAD}#[manifest(type = \"int\")]\n#[repr(i64)]\npub enum {name} {{\n");
    for (variant, number) in variants {
        text += &format!("    {variant} = {number},\n");
    }
    if has_catch_all {
        let taken: HashSet<_> = variants.iter().map(|(_, number)| number).collect();
        let unused = (0..).find(|number| !taken.contains(number)).unwrap_or_default();
        let mut names = Names::besides(variants.iter().map(|(variant, _)| variant.clone()));
        let catch_all = names.claim("unknown", "value", str::to_upper_camel_case);
        text += &format!("{CATCH_ALL_HEAD}    {catch_all} = {unused},\n");
    }
    text + "}\n"
}

fn open_enum(name: &str, values: &[&str], has_catch_all: bool) -> String {
    let (variants, other) = variants(values, "other");
    let (mut listed, mut written, mut read) = (String::new(), String::new(), String::new());
    for (value, variant) in values.iter().zip(variants) {
        listed += &format!("    {variant},\n");
        written += &arm(&format!("Self::{variant}"), &format!("{value:?}"));
        read += &arm(&format!("{value:?}"), &format!("Ok(Self::{variant})"));
    }
    let unknown = if has_catch_all {
        format!("Ok(Self::{other}(text.to_owned()))")
    } else {
        "Err(())".to_owned()
    };
    format!(
        "
/// The values that a field can have, besides any other.
#[derive(Clone, Debug, PartialEq, Eq, LookupScalar)]
#[manifest(display)]
pub enum {name} {{
{listed}    {other}(String),
}}

impl std::fmt::Display for {name} {{
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {{
        f.write_str(match self {{
{written}            Self::{other}(text) => text,
        }})
    }}
}}

impl std::str::FromStr for {name} {{
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {{
        match text {{
{read}            _ => {unknown},
        }}
    }}
}}
"
    )
}

fn arm(pattern: &str, value: &str) -> String {
    let indent = " ".repeat(12);
    let line = format!("{indent}{pattern} => {value},");
    if line.len() <= WIDTH {
        line + "\n"
    } else {
        format!("{indent}{pattern} => {{\n{indent}    {value}\n{indent}}}\n")
    }
}
