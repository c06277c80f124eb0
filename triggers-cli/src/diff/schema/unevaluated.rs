//! `unevaluatedProperties` and `unevaluatedItems`, whose meaning depends on how a schema is spelt.

use std::collections::HashMap;

use serde_json::Value;

use super::arena::{Arena, Form, VariantId};
use super::variant::{Facet, Kind, NodeId, Variant};

/// With one of these, what counts as evaluated depends on the value.
const CONDITIONAL: [&str; 6] =
    ["anyOf", "contains", "dependentSchemas", "if", "oneOf", "patternProperties"];
const IN_PLACE: [&str; 7] = ["allOf", "anyOf", "dependentSchemas", "else", "if", "oneOf", "then"];
const BY_NAME: [&str; 3] = ["dependentSchemas", "patternProperties", "properties"];
const EVALUATING: [&str; 9] = [
    "additionalItems",
    "additionalProperties",
    "contains",
    "items",
    "patternProperties",
    "prefixItems",
    "properties",
    "unevaluatedItems",
    "unevaluatedProperties",
];

impl<'a> Arena<'a> {
    /// With only `$ref` and `allOf`, the keyword acts as `additionalProperties` or `items` would on
    /// the merged schema. Otherwise it is a facet, which counts as changed if any subschema that
    /// applies to this value has changed.
    pub(super) fn with_unevaluated(
        &mut self,
        node: NodeId,
        form: &Form<'a>,
        kind: Kind,
        keyword: &'a str,
    ) -> Form<'a> {
        let rest = self.child(node, &self.value(node)[keyword]);
        let (parts, literal) = self.outline(node);
        let is_conditional = parts
            .iter()
            .any(|&part| CONDITIONAL.iter().any(|keyword| self.keyword(part, keyword).is_some()));
        let subschemas: Vec<_> = parts[1..].iter().chain([&rest]).map(|&part| vec![part]).collect();
        let facet = Facet { keyword, literal, subschemas: self.lists.make(subschemas) };
        let apply = |&id: &VariantId| match &*self.variant(id) {
            variant if variant.kind != kind => Some(id),
            variant if is_conditional => self.add(variant.with_facet(&facet)),
            variant if variant.rest.is_empty() => {
                self.add(Variant { rest: vec![rest], ..variant.clone() })
            }
            _ => Some(id),
        };
        let variants: Vec<_> = form.variants.iter().filter_map(apply).collect();
        Form { variants: self.lists.make(variants), hints: form.hints }
    }

    /// The subschemas that apply in place, from `root` on, and a text of how they are joined and
    /// of what each evaluates.
    fn outline(&mut self, root: NodeId) -> (Vec<NodeId>, String) {
        let (mut parts, mut numbers) = (vec![root], HashMap::from([(root, 0)]));
        let (mut text, mut next) = (String::new(), 0);
        while next < parts.len() && self.spend(10) {
            let part = parts[next];
            next += 1;
            let mut children = Vec::new();
            for (keyword, value) in self.keywords(part) {
                if keyword.starts_with('$') {
                    children.extend(self.target(part, keyword));
                    continue;
                }
                let (names, members): (Vec<_>, Vec<_>) = match value {
                    Value::Object(members) if BY_NAME.contains(&keyword) => members.iter().unzip(),
                    Value::Array(members) => (Vec::new(), members.iter().collect()),
                    _ => (Vec::new(), vec![value]),
                };
                if IN_PLACE.contains(&keyword) || EVALUATING.contains(&keyword) {
                    text += &format!("{keyword}{}{names:?}", members.len());
                }
                if IN_PLACE.contains(&keyword) {
                    children.extend(members.into_iter().map(|member| self.child(part, member)));
                }
            }
            for child in children {
                let number = *numbers.entry(child).or_insert(parts.len());
                if number == parts.len() {
                    parts.push(child);
                }
                text += &format!(" {number}");
            }
            text.push(';');
        }
        (parts, text)
    }
}
