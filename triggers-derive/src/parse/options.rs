//! Reads `#[manifest(..)]`, and notes where each `#[serde(..)]` option stands.

use darling::FromMeta;
use darling::ast::NestedMeta;
use quote::ToTokens;
use syn::{Attribute, Meta, Path};

use crate::model::{Build, Conversion, Options, WireType};
use crate::refusal::{Place, Refusal};

#[derive(Clone, Copy, PartialEq)]
pub enum Site {
    Record,
    Enum,
    Newtype,
    NewtypeField,
    Field,
    Variant,
}

struct Known {
    name: &'static str,
    example: &'static str,
    sites: &'static [Site],
    belongs_on: &'static str,
    /// What Go, Pydantic or serde call it.
    synonyms: &'static [&'static str],
}

const KNOWN: [Known; 12] = [
    Known {
        name: "rename",
        example: r#"rename = "wire_name""#,
        sites: &[Site::Field, Site::Variant],
        belongs_on: "a named field or a variant",
        synonyms: &["name", "json", "alias"],
    },
    Known {
        name: "skip",
        example: "skip",
        sites: &[Site::Field, Site::Variant],
        belongs_on: "a named field or a variant",
        synonyms: &["exclude", "ignore"],
    },
    Known {
        name: "display",
        example: "display",
        sites: &[Site::Field, Site::Newtype, Site::NewtypeField, Site::Enum],
        belongs_on: "a field, a newtype or an enum",
        synonyms: &["string", "from_str"],
    },
    Known {
        name: "via",
        example: "via = Adapter",
        sites: &[Site::Field, Site::Newtype, Site::NewtypeField],
        belongs_on: "a field or a newtype",
        synonyms: &["with", "as", "adapter"],
    },
    Known {
        name: "serde",
        example: r#"serde = "string""#,
        sites: &[Site::Field, Site::Newtype, Site::NewtypeField, Site::Enum],
        belongs_on: "a field, a newtype or an enum",
        synonyms: &[],
    },
    Known {
        name: "try_from",
        example: "try_from",
        sites: &[Site::Newtype],
        belongs_on: "a newtype",
        synonyms: &["validate"],
    },
    Known {
        name: "inner",
        example: "inner",
        sites: &[Site::Newtype],
        belongs_on: "a newtype",
        synonyms: &["transparent"],
    },
    Known {
        name: "type",
        example: r#"type = "int""#,
        sites: &[Site::Field, Site::Enum],
        belongs_on: "a named field or an enum",
        synonyms: &["ty", "kind"],
    },
    Known {
        name: "required",
        example: "required",
        sites: &[Site::Field],
        belongs_on: "a named field",
        synonyms: &[],
    },
    Known {
        name: "any_case",
        example: "any_case",
        sites: &[Site::Field, Site::Record],
        belongs_on: "a named field, or a params or result struct",
        synonyms: &[],
    },
    Known {
        name: "callable",
        example: "callable",
        sites: &[Site::Record],
        belongs_on: "a params or result struct",
        synonyms: &["call", "client"],
    },
    Known {
        name: "crate",
        example: r#"crate = "path::to::triggers_core""#,
        sites: &[Site::Record, Site::Newtype, Site::Enum],
        belongs_on: "the struct or enum",
        synonyms: &[],
    },
];

/// Options that name different routes. A type has only one.
const RIVALS: [[&str; 2]; 6] = [
    ["display", "via"],
    ["display", "serde"],
    ["via", "serde"],
    ["inner", "try_from"],
    ["inner", "serde"],
    ["try_from", "serde"],
];

/// Each type's name in a manifest, and what other languages call it.
const TYPES: [(&str, WireType, &[&str]); 4] = [
    ("int", WireType::Int, &["integer", "i32", "i64", "u32", "u64", "long"]),
    ("bool", WireType::Bool, &["boolean"]),
    ("string", WireType::String, &["str", "text"]),
    ("double", WireType::Double, &["float", "float64", "f32", "f64", "number"]),
];

pub fn read(attrs: &[Attribute], site: Site, subject: String) -> Options {
    let mut options = Options { subject, ..Options::default() };
    for attr in attrs {
        if attr.path().is_ident("manifest") {
            let faults: Vec<_> = match list(attr) {
                Some(items) => {
                    items.iter().filter_map(|item| apply(&mut options, item, site).err()).collect()
                }
                None => vec![Fault::not_a_list(Place::of(&attr.meta), site)],
            };
            if let Some(Fault { place, problem, fix }) = faults.into_iter().next() {
                let problem = format!("{} {problem}", options.subject);
                options.malformed.get_or_insert(Refusal::new("bad_attribute", place, problem, fix));
            }
        } else if attr.path().is_ident("serde") || attr.path().is_ident("serde_as") {
            for item in list(attr).into_iter().flatten() {
                if let Some(path) = path_of(&item) {
                    options.serde.push((path.to_token_stream().to_string(), Place::of(&item)));
                }
            }
        }
    }
    options
}

fn list(attr: &Attribute) -> Option<Vec<NestedMeta>> {
    NestedMeta::parse_meta_list(attr.meta.require_list().ok()?.tokens.clone()).ok()
}

fn path_of(item: &NestedMeta) -> Option<&Path> {
    match item {
        NestedMeta::Meta(meta) => Some(meta.path()),
        NestedMeta::NameValueInvalidExpr(invalid) => Some(&invalid.path),
        NestedMeta::Lit(_) => None,
    }
}

fn apply(options: &mut Options, item: &NestedMeta, site: Site) -> Result<(), Fault> {
    let place = Place::of(item);
    let path = path_of(item).ok_or_else(|| Fault::not_a_list(place, site))?;
    let written = path.to_token_stream().to_string();
    let known = KNOWN
        .iter()
        .find(|known| known.name == written)
        .ok_or_else(|| Fault::unknown(Place::of(path), &written, site))?;
    let fault = |problem: &str, fix: String| Fault {
        place,
        problem: format!("has the `manifest` option `{written}` {problem}"),
        fix,
    };
    if !known.sites.contains(&site) {
        return Err(fault("where it has no meaning", format!("put it on {}", known.belongs_on)));
    }
    for &(earlier, _) in &options.written {
        if earlier == known.name {
            return Err(fault("twice", "keep one".to_owned()));
        }
        if RIVALS.iter().any(|pair| pair.contains(&earlier) && pair.contains(&known.name)) {
            return Err(Fault {
                place,
                problem: format!("has `{earlier}` and `{written}`, which cannot be used together"),
                fix: format!("keep `{earlier}` or `{written}`"),
            });
        }
    }
    options.written.push((known.name, place));

    let malformed = || Fault {
        place,
        problem: format!("has the `manifest` option `{written}`, which {}", takes(known)),
        fix: format!("write `#[manifest({})]`", known.example),
    };
    let NestedMeta::Meta(meta) = item else { return Err(malformed()) };
    let text = || String::from_meta(meta).map_err(|_| malformed());
    let path = || Path::from_meta(meta).map_err(|_| malformed());
    match (known.name, meta) {
        ("skip", Meta::Path(_)) => options.skip = true,
        ("display", Meta::Path(_)) => options.conversion = Conversion::Display,
        ("via", _) => options.conversion = Conversion::Via(path()?),
        ("serde", _) => {
            options.conversion = Conversion::Serde(field_type("serde", &text()?, place)?);
        }
        ("try_from", Meta::Path(_)) => options.build = Some(Build::TryFrom),
        ("inner", Meta::Path(_)) => options.build = Some(Build::Inner),
        ("any_case", Meta::Path(_)) => options.any_case = true,
        ("callable", Meta::Path(_)) => options.callable = true,
        ("required", Meta::Path(_)) => options.required = Some(place),
        ("rename", _) => options.rename = Some((text()?, place)),
        ("type", _) => options.declared = Some((field_type("type", &text()?, place)?, place)),
        ("crate", _) => options.krate = Some(path()?),
        _ => return Err(malformed()),
    }
    Ok(())
}

fn takes(known: &Known) -> &'static str {
    match known.name {
        "via" | "crate" => "takes a path",
        "type" | "serde" => "takes the name of a type in quotes",
        "rename" => "takes a name in quotes",
        _ => "takes no value",
    }
}

fn field_type(option: &str, written: &str, place: Place) -> Result<WireType, Fault> {
    if let Some(&(_, ty, _)) = TYPES.iter().find(|(name, ..)| *name == written) {
        return Ok(ty);
    }
    let problem = format!(
        "is declared `{written}`, but a lookup has only `int`, `bool`, `string` and `double`"
    );
    let fix = match TYPES.iter().find(|(name, _, synonyms)| resembles(written, name, synonyms)) {
        Some((name, ..)) => format!(r#"did you mean `{option} = "{name}"`?"#),
        None => "declare one of the four, or remove the option".to_owned(),
    };
    Err(Fault { place, problem, fix })
}

fn resembles(written: &str, name: &str, synonyms: &[&str]) -> bool {
    let written = written.to_lowercase();
    synonyms.contains(&written.as_str()) || strsim::osa_distance(&written, name) <= name.len() / 3
}

/// The parts of a `bad_attribute` refusal that follow its subject.
struct Fault {
    place: Place,
    problem: String,
    fix: String,
}

impl Fault {
    fn not_a_list(place: Place, site: Site) -> Self {
        Self {
            place,
            problem: "has a `manifest` attribute that is not a list of options".to_owned(),
            fix: offer(site),
        }
    }

    fn unknown(place: Place, written: &str, site: Site) -> Self {
        let close = KNOWN.iter().find(|known| {
            known.sites.contains(&site) && resembles(written, known.name, known.synonyms)
        });
        let fix = match (close, written) {
            (Some(known), _) => format!("did you mean `#[manifest({})]`?", known.example),
            (None, "omitempty" | "optional" | "default") => {
                "remove it: an optional result is an `Option<T>`, and every param is required"
                    .to_owned()
            }
            (None, "rename_all" | "other") => {
                format!("`{written}` is serde's option, and is read from `#[serde(..)]`")
            }
            (None, _) => offer(site),
        };
        Self { place, problem: format!("has an unknown `manifest` option, `{written}`"), fix }
    }
}

fn offer(site: Site) -> String {
    let here = KNOWN.iter().filter(|known| known.sites.contains(&site));
    let examples: Vec<_> = here.map(|known| format!("`{}`", known.example)).collect();
    format!("here `#[manifest(..)]` takes {}", examples.join(", "))
}
