//! The changes in what an absent value stands for.

use serde_json::{Map, Value};

use super::arena::Form;
use super::number::canonical;
use super::variant::Kind;
use super::walk::{Place, Walk};
use crate::diff::rules;

impl<'a> Walk<'_, 'a> {
    pub(super) fn defaults(&mut self, place: &Place<'a>, old: &Form<'a>, new: &Form<'a>) {
        let [was, is] =
            [old, new].map(|form| form.default.and_then(|value| self.essence(value, form)));
        // Each may stand for a default that is left out, but `null` is not `[]`.
        let has_new_kind =
            old.default.zip(new.default).is_some_and(|(old, new)| Kind::of(old) != Kind::of(new));
        if was != is || has_new_kind {
            let [was, is] =
                [old, new].map(|form| form.default.map_or("none".to_owned(), canonical));
            self.report(
                rules::DEFAULT_CHANGED,
                place,
                "",
                format!("has a new default: it was {was} and is now {is}"),
            );
        }
    }

    /// A default, less what generators write or leave out as they please: null, an empty list or
    /// map, which a factory hides, and a model's fields that have their own default.
    fn essence(&mut self, value: &Value, form: &Form<'a>) -> Option<String> {
        let Value::Object(members) = value else {
            return (!value.is_null() && value.as_array().is_none_or(|items| !items.is_empty()))
                .then(|| canonical(value));
        };
        let models = Vec::from_iter(
            form.variants
                .iter()
                .map(|&id| self.arena.variant(id))
                .filter(|variant| variant.kind == Kind::Object)
                .take(2),
        );
        let mut essential = Map::new();
        for (name, member) in members {
            let essence = match &models[..] {
                [model] if model.fields.contains_key(&**name) => {
                    let field = self.arena.form(model.field(name));
                    match field.default.map(canonical) {
                        Some(own) => Some(canonical(member)).filter(|member| *member != own),
                        None => self.essence(member, &field),
                    }
                }
                _ => Some(canonical(member)),
            };
            essential.extend(essence.map(|essence| (name.clone(), essence.into())));
        }
        (!essential.is_empty()).then(|| Value::Object(essential).to_string())
    }
}
