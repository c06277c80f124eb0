//! `unevaluatedProperties` and `unevaluatedItems`, whose meaning depends on how a schema is spelt.

use std::collections::HashMap;

use serde_json::{Map, Value};

use super::arena::{Arena, Form, VariantId};
use super::variant::{Facet, Kind, NodeId, Variant};

/// With one of these, what counts as evaluated depends on the value.
const CONDITIONAL: [&str; 6] =
    ["anyOf", "contains", "dependentSchemas", "if", "oneOf", "patternProperties"];
const IN_PLACE: [&str; 7] = ["allOf", "anyOf", "dependentSchemas", "else", "if", "oneOf", "then"];
const EVALUATING: [&str; 8] = [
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
    /// Over `$ref` and `allOf` alone, the keyword is what `additional..` would be on their sum.
    /// Otherwise it is a facet, which is the same only where all that applies in place is.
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
            .any(|&part| CONDITIONAL.iter().any(|keyword| self.value(part).get(keyword).is_some()));
        let facet = Facet {
            keyword,
            literal,
            subschemas: parts[1..].iter().chain([&rest]).map(|&part| vec![part]).collect(),
        };
        let apply = |&id: &VariantId| match &*self.variant(id) {
            variant if variant.kind != kind => Some(id),
            variant if is_conditional => self.add(variant.with_facet(&facet)),
            variant if variant.rest.is_empty() => {
                self.add(Variant { rest: vec![rest], ..variant.clone() })
            }
            _ => Some(id),
        };
        Form { variants: form.variants.iter().filter_map(apply).collect(), default: form.default }
    }

    /// The subschemas that apply in place, from `root` on, and a text of how they are joined and
    /// of what each evaluates.
    fn outline(&mut self, root: NodeId) -> (Vec<NodeId>, String) {
        let (mut parts, mut numbers, mut text, mut next) =
            (vec![root], HashMap::from([(root, 0)]), String::new(), 0);
        while let Some(&part) = parts.get(next).filter(|_| self.spend(10)) {
            next += 1;
            let mut children = Vec::from_iter(self.target(part));
            for (keyword, value) in self.value(part).as_object().into_iter().flatten() {
                let is_in_place = IN_PLACE.contains(&&**keyword);
                let by_name = value.as_object().filter(|_| {
                    ["dependentSchemas", "patternProperties", "properties"].contains(&&**keyword)
                });
                let members: Vec<&Value> = by_name
                    .map(|members| members.values().collect())
                    .or(value.as_array().map(Vec::from_iter))
                    .unwrap_or(vec![value]);
                if is_in_place || EVALUATING.contains(&&**keyword) {
                    text += &format!(
                        "{keyword}{}{:?}",
                        members.len(),
                        Vec::from_iter(by_name.into_iter().flat_map(Map::keys))
                    );
                }
                children.extend(
                    members
                        .into_iter()
                        .filter(|_| is_in_place)
                        .map(|member| self.child(part, member)),
                );
            }
            let mut number = |child| {
                *numbers.entry(child).or_insert_with(|| {
                    parts.push(child);
                    parts.len() - 1
                })
            };
            text += &format!("{:?};", Vec::from_iter(children.into_iter().map(&mut number)));
        }
        (parts, text)
    }
}
