//! Which keywords assert something, in which drafts, and on which kind of value.

use referencing::Draft::{self, Draft4, Draft6, Draft7, Draft201909, Draft202012};

use super::variant::Kind;

/// A schema's draft, if its `$schema` names one.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Dialect(pub Option<Draft>);

/// These say nothing of which values are valid, or are compared apart from the rest.
const ANNOTATIONS: &str = "$anchor $comment $defs $dynamicAnchor $id $recursiveAnchor $schema \
    $vocabulary default definitions deprecated description discriminator example examples id \
    nullable readOnly title writeOnly";

/// The first and the last draft that has `keyword`, and the one kind of value that it bears on.
fn definition(keyword: &str) -> Option<(Draft, Draft, Option<Kind>)> {
    use Kind::{Array, Number, Object, String};
    let since = |first, kind| Some((first, Draft202012, kind));
    match keyword {
        "$ref" | "allOf" | "anyOf" | "enum" | "format" | "not" | "oneOf" | "type" => {
            since(Draft4, None)
        }
        "const" => since(Draft6, None),
        "if" | "then" | "else" => since(Draft7, None),
        "$recursiveRef" => Some((Draft201909, Draft201909, None)),
        "$dynamicRef" => since(Draft202012, None),

        "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" | "multipleOf" => {
            since(Draft4, Some(Number))
        }

        "minLength" | "maxLength" | "pattern" => since(Draft4, Some(String)),
        "contentEncoding" | "contentMediaType" => since(Draft7, Some(String)),
        "contentSchema" => since(Draft201909, Some(String)),

        "items" | "minItems" | "maxItems" | "uniqueItems" => since(Draft4, Some(Array)),
        "additionalItems" => Some((Draft4, Draft201909, Some(Array))),
        "contains" => since(Draft6, Some(Array)),
        "minContains" | "maxContains" | "unevaluatedItems" => since(Draft201909, Some(Array)),
        "prefixItems" => since(Draft202012, Some(Array)),

        "properties" | "required" | "minProperties" | "maxProperties" => {
            since(Draft4, Some(Object))
        }
        "additionalProperties" | "patternProperties" => since(Draft4, Some(Object)),
        "dependencies" => Some((Draft4, Draft7, Some(Object))),
        "propertyNames" => since(Draft6, Some(Object)),
        "dependentRequired" | "dependentSchemas" | "unevaluatedProperties" => {
            since(Draft201909, Some(Object))
        }
        _ => None,
    }
}

impl Dialect {
    /// Whether a validator reads `keyword`. With no draft named, any validator may be the one.
    pub fn reads(self, keyword: &str) -> bool {
        definition(keyword).is_some_and(|(first, last, _)| {
            self.0.is_none_or(|draft| (first..=last).contains(&draft))
        })
    }

    /// Whether `keyword` is neither read nor a known annotation.
    pub fn ignores(self, keyword: &str) -> bool {
        let is_annotation = || ANNOTATIONS.split(' ').any(|known| known == keyword);
        !self.reads(keyword) && !keyword.starts_with("x-") && !is_annotation()
    }

    pub fn ignores_siblings_of_ref(self) -> bool {
        self.0.is_some_and(|draft| draft <= Draft7)
    }
}

pub fn bears_on(keyword: &str, kind: Kind) -> bool {
    definition(keyword).is_some_and(|(.., only)| only.is_none_or(|only| only == kind))
}
