//! From one subschema's keywords to its normal form.

use std::collections::BTreeSet;

use serde_json::{Map, Value};

use super::arena::{Arena, Form, VariantId};
use super::number::{Bound, Number, Side, canonical};
use super::variant::{AllOf, Facet, Kind, NodeId, Variant};
use crate::diff::rules;

type Keywords = Map<String, Value>;

/// These assert nothing. Pydantic's `discriminator` only repeats what its `const`s say.
const ANNOTATIONS: [&str; 15] = [
    "$anchor",
    "$comment",
    "$defs",
    "$id",
    "$schema",
    "default",
    "definitions",
    "deprecated",
    "description",
    "discriminator",
    "example",
    "examples",
    "readOnly",
    "title",
    "writeOnly",
];

/// These assert something only since draft 2019-09.
const MODERN: [&str; 7] = [
    "dependentRequired",
    "dependentSchemas",
    "maxContains",
    "minContains",
    "prefixItems",
    "unevaluatedItems",
    "unevaluatedProperties",
];

/// The one kind of value that a keyword bears on, if it is not all.
fn kind_of(keyword: &str) -> Option<Kind> {
    Some(match keyword {
        "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" | "multipleOf" => {
            Kind::Number
        }
        "minLength" | "maxLength" | "pattern" | "contentEncoding" | "contentMediaType"
        | "contentSchema" => Kind::String,
        "minItems" | "maxItems" | "items" | "prefixItems" | "additionalItems"
        | "unevaluatedItems" | "uniqueItems" | "contains" | "minContains" | "maxContains" => {
            Kind::Array
        }
        "minProperties"
        | "maxProperties"
        | "properties"
        | "required"
        | "additionalProperties"
        | "unevaluatedProperties"
        | "patternProperties"
        | "propertyNames"
        | "dependencies"
        | "dependentRequired"
        | "dependentSchemas" => Kind::Object,
        _ => return None,
    })
}

impl<'a> Arena<'a> {
    pub(super) fn normalize(&mut self, node: NodeId) -> Form<'a> {
        let keywords = match self.value(node) {
            Value::Object(keywords) => keywords,
            Value::Bool(false) => return Form::default(),
            Value::Bool(true) => return self.anything(),
            other => {
                self.problem(
                    rules::CHANGE_UNJUDGED,
                    node,
                    "$",
                    format!("a {} stands where a schema should", Kind::of(other).name()),
                );
                return self.anything();
            }
        };
        let is_bare_ref = self.is_legacy(node) && keywords.contains_key("$ref");
        let own = if is_bare_ref {
            self.anything().variants
        } else {
            self.own_variants(node, keywords).into()
        };
        let mut form = Form { variants: own, default: keywords.get("default") };

        for (keyword, value) in
            keywords.iter().filter(|(keyword, _)| !is_bare_ref || *keyword == "$ref")
        {
            let forms: Vec<_> = match (&**keyword, value) {
                ("$ref" | "$dynamicRef" | "$recursiveRef", _) => {
                    match self.target(node).filter(|_| keyword == "$ref") {
                        Some(target) => vec![self.form_of(target)],
                        None => {
                            self.problem(rules::REF_UNRESOLVED, node, value.as_str().unwrap_or("$"), format!("the `{keyword}` {value} cannot be resolved, so a change behind it would be missed"));
                            continue;
                        }
                    }
                }
                ("allOf", Value::Array(parts)) => {
                    self.children(node, parts).iter().map(|part| self.form(part)).collect()
                }
                ("anyOf" | "oneOf", Value::Array(branches)) => {
                    let branches = self.children(node, branches);
                    vec![self.choice(&branches, keyword == "oneOf")]
                }
                _ => continue,
            };
            let next = self.all(&forms);
            form = self.intersect(&form, &next);
        }
        for (kind, keyword) in
            [(Kind::Array, "unevaluatedItems"), (Kind::Object, "unevaluatedProperties")]
        {
            if keywords.contains_key(keyword) && !self.is_legacy(node) {
                form = self.with_unevaluated(node, &form, kind, keyword);
            }
        }
        form
    }

    fn children(
        &mut self,
        parent: NodeId,
        schemas: impl IntoIterator<Item = &'a Value>,
    ) -> Vec<AllOf> {
        schemas.into_iter().map(|schema| vec![self.child(parent, schema)]).collect()
    }

    /// What the node asks by itself, apart from the subschemas that it applies in place.
    fn own_variants(&mut self, node: NodeId, keywords: &'a Keywords) -> Vec<VariantId> {
        let types = keywords.get("type").and_then(type_names);
        let allows = |name| types.as_ref().is_none_or(|types| types.contains(name));
        let mut variants = Vec::new();
        for kind in Kind::ALL
            .into_iter()
            .filter(|&kind| allows(kind.name()) || (kind == Kind::Number && allows("integer")))
        {
            let mut variant = Variant {
                kind,
                origin: Some(node),
                is_integer: !allows(kind.name()),
                ..Variant::default()
            };
            for (keyword, value) in keywords
                .iter()
                .filter(|(keyword, _)| kind_of(keyword).is_none_or(|only| only == kind))
            {
                if self.read(node, keywords, keyword, value, &mut variant).is_none() {
                    variant.facets.push(Facet {
                        keyword,
                        literal: canonical(value),
                        subschemas: [].into(),
                    });
                }
            }
            variants.extend(self.add(variant));
        }
        variants
    }

    /// Adds one keyword to `variant`. `None` if it is unknown or malformed, and so is kept as text.
    fn read(
        &mut self,
        node: NodeId,
        keywords: &'a Keywords,
        keyword: &'a str,
        value: &'a Value,
        variant: &mut Variant<'a>,
    ) -> Option<()> {
        let kind = variant.kind;
        let mut facet = |arena: &mut Self, literal: String, schemas: Vec<&'a Value>| {
            variant.facets.push(Facet {
                keyword,
                literal,
                subschemas: arena.children(node, schemas).into(),
            });
        };
        match keyword {
            _ if ANNOTATIONS.contains(&keyword) || keyword.starts_with("x-") => {}
            _ if MODERN.contains(&keyword) && self.is_legacy(node) => {
                facet(self, format!("{} (ignored in this draft)", canonical(value)), Vec::new())
            }
            "$ref"
            | "$dynamicRef"
            | "$recursiveRef"
            | "unevaluatedItems"
            | "unevaluatedProperties" => {}
            "allOf" | "anyOf" | "oneOf" => _ = value.as_array()?,
            "type" => _ = type_names(value)?,
            "format" if !matches!(kind, Kind::Number | Kind::String) => {}
            "uniqueItems" if value == false => {}
            "enum" | "const" => {
                let listed = if keyword == "enum" {
                    &value.as_array()?[..]
                } else {
                    std::slice::from_ref(value)
                };
                let listed: BTreeSet<_> =
                    listed.iter().filter(|value| Kind::of(value) == kind).map(canonical).collect();
                variant.values = Some(
                    variant.values.as_ref().map_or_else(|| listed.clone(), |other| other & &listed),
                );
            }
            "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" | "minLength"
            | "maxLength" | "minItems" | "maxItems" | "minProperties" | "maxProperties" => {
                let side = if keyword.starts_with("min") || keyword.ends_with("Minimum") {
                    Side::Low
                } else {
                    Side::High
                };
                let bound = Bound {
                    limit: Number::of(value)?,
                    is_exclusive: keyword.starts_with("exclusive"),
                };
                if kind == Kind::Number || (side, bound.limit) != (Side::Low, Number::ZERO) {
                    variant.bounds[side as usize] =
                        side.tighter(variant.bounds[side as usize], Some(bound));
                }
            }
            "required" => {
                variant.required =
                    value.as_array()?.iter().map(Value::as_str).collect::<Option<_>>()?
            }
            "properties" => {
                variant.fields = value
                    .as_object()?
                    .iter()
                    .map(|(name, schema)| (&**name, vec![self.child(node, schema)]))
                    .collect()
            }
            // Which keys it covers then depends on this very node's names and patterns.
            "additionalProperties" if keywords.contains_key("patternProperties") => {
                let names = ["properties", "patternProperties"].map(|sibling| {
                    keywords
                        .get(sibling)
                        .and_then(Value::as_object)
                        .into_iter()
                        .flat_map(Map::keys)
                        .collect::<Vec<_>>()
                });
                facet(self, format!("beside {names:?}"), vec![value]);
            }
            "prefixItems" | "items" if value.is_array() => {
                variant.prefix = self.children(node, value.as_array()?)
            }
            "additionalItems" if !keywords.get("items").is_some_and(Value::is_array) => {}
            "additionalProperties" | "items" | "additionalItems" => {
                variant.rest = vec![self.child(node, value)]
            }
            "not" | "propertyNames" | "contentSchema" => facet(self, String::new(), vec![value]),
            "contains" => facet(
                self,
                ["minContains", "maxContains"]
                    .map(|count| keywords.get(count).map(canonical).unwrap_or_default())
                    .join(".."),
                vec![value],
            ),
            "if" => facet(
                self,
                String::new(),
                ["if", "then", "else"]
                    .map(|part| keywords.get(part).unwrap_or(&Value::Bool(true)))
                    .into(),
            ),
            "then" | "else" => {}
            "patternProperties" | "dependentSchemas" | "dependentRequired" | "dependencies" => {
                for (key, member) in value.as_object()? {
                    match member {
                        Value::Array(names) => facet(
                            self,
                            format!(
                                "{key:?} needs {}",
                                Vec::from_iter(BTreeSet::from_iter(names.iter().map(canonical)))
                                    .join(", ")
                            ),
                            Vec::new(),
                        ),
                        schema => facet(self, key.clone(), vec![schema]),
                    }
                }
            }
            _ => return None,
        }
        Some(())
    }
}

/// `None` unless each is a name that JSON Schema has.
fn type_names(value: &Value) -> Option<BTreeSet<&str>> {
    let names = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    names
        .iter()
        .map(|name| {
            name.as_str()
                .filter(|name| *name == "integer" || Kind::ALL.map(Kind::name).contains(name))
        })
        .collect()
}
