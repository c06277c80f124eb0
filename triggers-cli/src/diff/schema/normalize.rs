//! From one subschema's keywords to its normal form.

use std::collections::BTreeSet;

use referencing::Draft;
use serde_json::{Map, Value};

use super::arena::{Arena, Form, Hints, VariantId};
use super::keywords::bears_on;
use super::list::List;
use super::number::{Bound, Number, Side, canonical};
use super::variant::{AllOf, Facet, Kind, NodeId, Variant};
use crate::diff::rules;

impl<'a> Arena<'a> {
    pub(super) fn normalize(&mut self, node: NodeId) -> Form<'a> {
        match self.value(node) {
            Value::Object(_) => {}
            Value::Bool(false) => return Form::default(),
            Value::Bool(true) => return self.anything(),
            other => {
                let message = format!("a {} stands where a schema should", Kind::of(other).name());
                self.problem(rules::CHANGE_UNJUDGED, node, "", message);
                return self.anything();
            }
        }
        let hints = Hints::of(self.value(node));
        let variants = self.own_variants(node);
        let mut form = Form { variants: self.lists.make(variants), hints };
        for (keyword, value) in self.keywords(node) {
            let next = match (keyword, value) {
                ("$ref" | "$dynamicRef" | "$recursiveRef", _) => self.referenced(node, keyword),
                ("allOf", Value::Array(parts)) => {
                    let parts = self.children(node, parts);
                    let forms: Vec<_> = parts.iter().map(|part| self.form(part)).collect();
                    self.all(&forms)
                }
                ("anyOf" | "oneOf", Value::Array(branches)) => {
                    let branches = self.children(node, branches);
                    self.choice(&branches, keyword == "oneOf")
                }
                _ => continue,
            };
            form = self.intersect(&form, &next);
        }
        for (kind, keyword) in
            [(Kind::Array, "unevaluatedItems"), (Kind::Object, "unevaluatedProperties")]
        {
            if self.keyword(node, keyword).is_some() {
                form = self.with_unevaluated(node, &form, kind, keyword);
            }
        }
        form
    }

    fn referenced(&mut self, node: NodeId, keyword: &str) -> Form<'a> {
        let reference = self.value(node)[keyword].as_str().unwrap_or_default();
        if meta_schema(reference).is_some() {
            return self.anything();
        }
        // A dynamic reference acts as a plain one unless one side has its anchor more than once.
        let anchor = reference.rsplit('#').next().filter(|_| keyword != "$ref");
        let declared = anchor.and_then(|anchor| self.survey.anchors.get(anchor));
        if declared > Some(&2) && !self.survey.are_identical {
            let message = format!("the `{keyword}` {reference:?} may lead to several schemas");
            self.problem(rules::CHANGE_UNJUDGED, node, "", message);
        }
        let Some(target) = self.target(node, keyword) else {
            let message = format!(
                "the `{keyword}` {reference:?} cannot be resolved, so a change behind it would be \
                 missed"
            );
            self.problem(rules::REF_UNRESOLVED, node, reference, message);
            return self.anything();
        };
        self.form_of(target)
    }

    fn children(
        &mut self,
        parent: NodeId,
        schemas: impl IntoIterator<Item = &'a Value>,
    ) -> Vec<AllOf> {
        schemas.into_iter().map(|schema| vec![self.child(parent, schema)]).collect()
    }

    /// What the node asks by itself, apart from the subschemas that it applies in place.
    fn own_variants(&mut self, node: NodeId) -> Vec<VariantId> {
        let types = self.keyword(node, "type").and_then(type_names);
        let allows = |name| types.as_ref().is_none_or(|types| types.contains(name));
        let mut variants = Vec::new();
        for kind in Kind::ALL {
            let is_integer = kind == Kind::Number && !allows("number") && allows("integer");
            if !is_integer && !allows(kind.name()) {
                continue;
            }
            let mut variant =
                Variant { kind, origin: Some(node), is_integer, ..Variant::default() };
            for (keyword, value) in self.keywords(node).filter(|(name, _)| bears_on(name, kind)) {
                if self.read(node, keyword, value, &mut variant).is_none() {
                    let (literal, subschemas) = (canonical(value), List::default());
                    variant.facets.push(Facet { keyword, literal, subschemas });
                }
            }
            variants.extend(self.add(variant));
        }
        variants
    }

    /// Adds one keyword to `variant`. `None` if it can only be compared as text.
    fn read(
        &mut self,
        node: NodeId,
        keyword: &'a str,
        value: &'a Value,
        variant: &mut Variant<'a>,
    ) -> Option<()> {
        let mut facet = |arena: &mut Self, keyword, literal: &str, schemas: &[&'a Value]| {
            let subschemas = arena.children(node, schemas.iter().copied());
            let subschemas = arena.lists.make(subschemas);
            variant.facets.push(Facet { keyword, literal: literal.to_owned(), subschemas });
        };
        match keyword {
            "$ref" => {
                if let Some(name) = value.as_str().and_then(meta_schema) {
                    facet(self, keyword, name, &[]);
                }
            }
            // These are read elsewhere, or with the keyword that they belong to.
            "$dynamicRef" | "$recursiveRef" | "unevaluatedItems" | "unevaluatedProperties" => {}
            "then" | "else" | "minContains" | "maxContains" => {}
            "allOf" | "anyOf" | "oneOf" => _ = value.as_array()?,
            "type" => _ = type_names(value)?,

            "format" if !matches!(variant.kind, Kind::Number | Kind::String) => {}
            "uniqueItems" if value == false => {}
            "enum" => variant.limit_to(value.as_array()?),
            "const" => variant.limit_to(std::slice::from_ref(value)),
            "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" | "minLength"
            | "maxLength" | "minItems" | "maxItems" | "minProperties" | "maxProperties" => {
                self.read_bound(node, keyword, value, variant)?;
            }

            "required" => {
                let names = value.as_array()?.iter().map(Value::as_str);
                variant.required = names.collect::<Option<_>>()?;
            }
            "properties" => {
                for (name, schema) in value.as_object()? {
                    variant.fields.insert(name, vec![self.child(node, schema)]);
                }
            }
            // Which keys it covers then depends on this very node's names and patterns.
            "additionalProperties" if self.keyword(node, "patternProperties").is_some() => {
                let [patterns, names] = ["patternProperties", "properties"].map(|sibling| {
                    let members = self.value(node)[sibling].as_object().into_iter();
                    BTreeSet::from_iter(members.flat_map(Map::keys))
                });
                facet(self, keyword, &format!("{patterns:?}{names:?}"), &[value]);
            }
            "prefixItems" | "items" if value.is_array() => {
                variant.prefix = self.children(node, value.as_array()?);
            }
            "additionalItems" if !self.value(node)["items"].is_array() => {}
            "additionalProperties" | "items" | "additionalItems" => {
                variant.rest = vec![self.child(node, value)];
            }

            "not" | "propertyNames" | "contentSchema" => facet(self, keyword, "", &[value]),
            "contains" => {
                let count = |name| self.keyword(node, name).map(canonical).unwrap_or_default();
                let counts = ["minContains", "maxContains"].map(count).join("..");
                facet(self, keyword, &counts, &[value]);
            }
            "if" => {
                let part = |name| self.keyword(node, name).unwrap_or(&Value::Bool(true));
                let parts = ["if", "then", "else"].map(part);
                facet(self, keyword, "", &parts);
            }
            "patternProperties" => {
                for (pattern, schema) in value.as_object()? {
                    facet(self, keyword, pattern, &[schema]);
                }
            }
            // Draft 2019-09 split `dependencies` into the other two.
            "dependencies" | "dependentRequired" | "dependentSchemas" => {
                for (key, member) in value.as_object()? {
                    let Value::Array(names) = member else {
                        facet(self, "dependentSchemas", key, &[member]);
                        continue;
                    };
                    let names = BTreeSet::from_iter(names.iter().map(canonical));
                    facet(self, "dependentRequired", &format!("{key:?} needs {names:?}"), &[]);
                }
            }
            _ => return None,
        }
        Some(())
    }

    fn read_bound(
        &self,
        node: NodeId,
        keyword: &str,
        value: &Value,
        variant: &mut Variant<'a>,
    ) -> Option<()> {
        let is_low = keyword.starts_with("min") || keyword.ends_with("Minimum");
        let side = if is_low { Side::Low } else { Side::High };
        // In draft 4, `exclusiveMinimum` is a bool that changes `minimum`.
        let flag = &self.value(node)[if is_low { "exclusiveMinimum" } else { "exclusiveMaximum" }];
        let draft = self.dialect(node).0;
        let has_flag = flag.is_boolean() && draft.is_none_or(|draft| draft == Draft::Draft4);
        let is_exclusive = match keyword.starts_with("exclusive") {
            true if has_flag => return Some(()),
            true if draft == Some(Draft::Draft4) => return None,
            true => true,
            false => has_flag && flag == true && variant.kind == Kind::Number,
        };
        let bound = Bound { limit: Number::of(value)?, is_exclusive };
        // No length is below zero.
        if variant.kind == Kind::Number || !is_low || bound.limit != Number::ZERO {
            let known = &mut variant.bounds[side as usize];
            *known = side.tighter(*known, Some(bound));
        }
        Some(())
    }
}

/// The name of the meta-schema that `reference` leads to. Those never change, so it is enough to
/// compare their names.
fn meta_schema(reference: &str) -> Option<&str> {
    let (_scheme, name) = reference.split_once("://json-schema.org/draft")?;
    Some(name.trim_end_matches('#'))
}

/// `None` unless each is a name that JSON Schema has.
fn type_names(value: &Value) -> Option<BTreeSet<&str>> {
    let names = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    let is_known = |name: &&str| *name == "integer" || Kind::ALL.map(Kind::name).contains(name);
    names.iter().map(|name| name.as_str().filter(is_known)).collect()
}
