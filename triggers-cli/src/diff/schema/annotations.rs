//! The changes that no validator sees and a reader does: defaults, and OpenAPI's keywords.

use std::collections::HashSet;

use serde_json::{Map, Value};

use super::arena::Form;
use super::number::canonical;
use super::variant::Kind;
use super::walk::{Place, Walk};
use crate::diff::rules;

impl<'a> Walk<'_, 'a> {
    pub(super) fn openapi(&mut self, place: &Place<'a>, old: &Form<'a>, new: &Form<'a>) {
        if old.hints.is_nullable != new.hints.is_nullable {
            let change = format!("has OpenAPI's `nullable` changed to {}", new.hints.is_nullable);
            self.report(rules::NULLABILITY_CHANGED, place, "/nullable", &change);
        }
        let [was, is] = [old, new].map(|form| form.hints.discriminator);
        let picks_anew = was.zip(is).is_some_and(|(was, is)| picks_other_models(was, is));
        if picks_anew
            || (was != is && !(self.only_repeats_tags(old) && self.only_repeats_tags(new)))
        {
            let change = "has a change in OpenAPI's `discriminator`, by which readers pick a model";
            self.report(rules::CHANGE_UNJUDGED, place, "/discriminator", change);
        }
    }

    /// Pydantic writes a `discriminator` that says no more than each model's `const` does.
    fn only_repeats_tags(&mut self, form: &Form<'a>) -> bool {
        let Some(discriminator) = form.hints.discriminator else { return true };
        let tag = discriminator["propertyName"].as_str().unwrap_or_default();
        form.variants.iter().all(|&id| {
            let model = self.arena.variant(id);
            model.kind != Kind::Object || self.arena.tag_values(&model, tag).is_some()
        })
    }

    pub(super) fn defaults(&mut self, place: &Place<'a>, old: &Form<'a>, new: &Form<'a>) {
        let [was, is] = [old, new].map(|form| form.hints.default);
        // Each of `null` and `[]` may stand for a default that is left out, but not for the other.
        let has_new_kind = was.zip(is).is_some_and(|(was, is)| Kind::of(was) != Kind::of(is));
        let [before, after] = [old, new].map(|form| self.significant(form.hints.default?, form));
        if before != after || has_new_kind {
            let [was, is] = [was, is].map(|default| default.map_or("none".to_owned(), canonical));
            let change = format!("has a new default: it was {was} and is now {is}");
            self.report(rules::DEFAULT_CHANGED, place, "", &change);
        } else if old.hints.branch_defaults != new.hints.branch_defaults {
            self.report(
                rules::DEFAULT_CHANGED,
                place,
                "",
                "has a new default in one of its variants",
            );
        }
    }

    /// A default, without the parts that generators write or leave out as they please. Those are
    /// null, an empty list or map, and a model's fields that only repeat their own defaults.
    fn significant(&mut self, value: &Value, form: &Form<'a>) -> Option<String> {
        let members = match value {
            Value::Null => return None,
            Value::Array(items) if items.is_empty() => return None,
            Value::Object(members) => members,
            _ => return Some(canonical(value)),
        };
        let variants = form.variants.iter().map(|&id| self.arena.variant(id));
        let models: Vec<_> = variants.filter(|it| it.kind == Kind::Object).take(2).collect();
        let mut kept = Map::new();
        for (name, member) in members {
            let text = match &models[..] {
                [model] if model.fields.contains_key(&**name) => {
                    let field = self.arena.form(model.field(name));
                    match field.hints.default.map(canonical) {
                        Some(own) => Some(canonical(member)).filter(|member| *member != own),
                        None => self.significant(member, &field),
                    }
                }
                _ => Some(canonical(member)),
            };
            kept.extend(text.map(|text| (name.clone(), text.into())));
        }
        (!kept.is_empty()).then(|| Value::Object(kept).to_string())
    }
}

/// Whether the tag has another name, or a model is now picked by another of its values.
fn picks_other_models(old: &Value, new: &Value) -> bool {
    let mapping = |side: &'_ Value| side["mapping"].as_object().cloned().unwrap_or_default();
    let (before, after) = (mapping(old), mapping(new));
    let models: HashSet<_> = before.values().filter_map(Value::as_str).collect();
    let has_moved = |(value, model): (&String, &Value)| {
        before.get(value).is_some_and(|earlier| earlier != model)
            && model.as_str().is_some_and(|model| models.contains(model))
    };
    old["propertyName"] != new["propertyName"] || after.iter().any(has_moved)
}
