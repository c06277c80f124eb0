//! Finds the values that an enum really has on the wire, by running its own route.
//!
//! Attributes cannot tell, since a `Display` or a `Serialize` may write anything. They only suggest
//! values to try.

use serde_json::Value as Json;

use super::enums::{Enumerated, Variant};
use crate::declare::field_type::FieldType;
use crate::declare::wire::values::{read_json, written_json};
use crate::declare::wire::{Output, Sent, Unsendable, Value, Values, Write};

/// One direction of a type's route, as a function.
pub struct Half<F> {
    pub(crate) ty: FieldType,
    pub(crate) run: F,
}

pub type Reader<T> = Option<Half<fn(Value<'_, '_>) -> Option<T>>>;
pub type Writer<T> = Option<Half<Write<T>>>;

/// The values of an enum that has these directions.
pub fn of_enum<T: Enumerated>(reader: Reader<T>, writer: Writer<T>) -> Option<Values> {
    let ty = reader.as_ref().map(|half| half.ty).or(writer.as_ref().map(|half| half.ty))?;
    let read = |value: Value<'_, '_>| Some((reader.as_ref()?.run)(value)?.position());
    let write = |position, output: Output<'_, '_>| match (&writer, T::at(position)) {
        (Some(writer), Some(variant)) => (writer.run)(&variant, output),
        _ => Err(Unsendable::NoWireForm),
    };
    let table = Table {
        ty,
        variants: T::VARIANTS,
        names: T::NAMES,
        is_read: reader.is_some(),
        declares_catch_all: T::CATCH_ALL.is_some(),
        holds_data: T::HOLDS_DATA,
        read: &read,
        write: &write,
    };
    Some(table.values())
}

/// What an enum reads a value as: the position of a unit variant, or `None` for one with data.
type Found = Option<usize>;

/// An enum with its type erased, so that the search is compiled once.
struct Table<'a> {
    ty: FieldType,
    variants: &'a [Variant],
    names: &'a [(&'a str, usize)],
    is_read: bool,
    declares_catch_all: bool,
    holds_data: bool,
    read: &'a dyn Fn(Value<'_, '_>) -> Option<Found>,
    write: &'a dyn Fn(usize, Output<'_, '_>) -> Sent,
}

impl Table<'_> {
    fn values(&self) -> Values {
        let mut values = Values { is_open: self.holds_data, ..Values::default() };
        let mut sent_by_position = Vec::new();
        for position in 0..self.variants.len() {
            let sent = written_json(self.ty, &|output| (self.write)(position, output));
            if let Err(Unsendable::OtherType(ty)) = sent {
                values.sends_instead = Some(ty);
            }
            add(&mut values.sent, sent.clone().ok());
            values.sent_numbers.extend(self.numbered(position, sent.as_ref().ok()));
            sent_by_position.push(sent.ok());
        }
        if !self.is_read {
            values.has_catch_all = self.declares_catch_all;
            return values;
        }

        let discriminants = self.variants.iter().filter_map(discriminant);
        let known: Vec<_> = values.sent.iter().cloned().chain(discriminants).collect();
        let unknown = self.read(&unlikely_value(self.ty, &known));
        values.has_catch_all = unknown.is_some();
        for (position, sent) in sent_by_position.into_iter().enumerate() {
            let accepted = self.accepted_for(position, sent, unknown == Some(Some(position)));
            if accepted.is_empty() && self.variants[position].is_read && unknown.is_none() {
                // A list that lacks one value would have `flow check` refuse a flow that works.
                values.accepted.clear();
                break;
            }
            values.accepted_numbers.extend(self.numbered(position, accepted.first()));
            accepted.into_iter().for_each(|value| add(&mut values.accepted, Some(value)));
        }
        values
    }

    fn numbered(&self, position: usize, value: Option<&Json>) -> Option<(&'static str, Json)> {
        let number = value.filter(|value| value.is_number())?;
        Some((self.variants[position].ident, number.clone()))
    }

    fn read(&self, json: &Json) -> Option<Found> {
        read_json(json, self.ty, self.read)
    }

    /// The values that are read as one variant.
    fn accepted_for(&self, position: usize, sent: Option<Json>, is_catch_all: bool) -> Vec<Json> {
        let variant = &self.variants[position];
        let is_it = |json: &Json| self.read(json) == Some(Some(position));
        let names = self.names.iter().filter(|(_, of)| *of == position);
        let declared: Vec<_> = match self.ty {
            FieldType::String => names.map(|(name, _)| Json::from(*name)).collect(),
            _ => discriminant(variant).into_iter().collect(),
        };
        let mut accepted: Vec<_> = sent.into_iter().filter(is_it).collect();
        // A catch-all reads anything, so to be read as it shows nothing.
        if is_catch_all {
            return accepted;
        }
        // A route that ignores case reads `Done` beside `done`, and that is no second value.
        let is_new = |name: &Json| {
            let name = name.to_string();
            !accepted.iter().any(|sent| sent.to_string().eq_ignore_ascii_case(&name))
        };
        let sends_a_declared_name = accepted.iter().all(|sent| declared.contains(sent));
        let declared = declared.into_iter().filter(|name| sends_a_declared_name || is_new(name));
        let others: Vec<_> = declared.filter(is_it).collect();
        accepted.extend(others);
        if accepted.is_empty() {
            accepted.extend(usual_spellings(variant.ident).map(Json::from).into_iter().find(is_it));
        }
        accepted
    }
}

fn discriminant(variant: &Variant) -> Option<Json> {
    i64::try_from(variant.discriminant).ok().map(Json::from)
}

fn add(values: &mut Vec<Json>, value: Option<Json>) {
    let value = value.filter(|value| !values.contains(value));
    values.extend(value);
}

/// A value that only a catch-all would read. The int is small enough for one that holds an `i8`.
fn unlikely_value(ty: FieldType, known: &[Json]) -> Json {
    match ty {
        FieldType::String => "no-variant-has-this-name".into(),
        _ => (113_i64..).map(Json::from).find(|int| !known.contains(int)).unwrap_or_default(),
    }
}

/// `OnHold` as `on_hold`, `on-hold`, `onhold`, the same in capitals, and `onHold`. They are tried
/// on an enum that can be read but not written, and so cannot say its own names.
fn usual_spellings(ident: &str) -> [String; 7] {
    let mut snake = String::new();
    for letter in ident.chars() {
        if letter.is_uppercase() && !snake.is_empty() {
            snake.push('_');
        }
        snake.extend(letter.to_lowercase());
    }
    let (kebab, lower) = (snake.replace('_', "-"), ident.to_lowercase());
    let camel = lower.chars().take(1).chain(ident.chars().skip(1)).collect();
    let [loud_snake, loud_kebab, upper] = [&snake, &kebab, &lower].map(|name| name.to_uppercase());
    [snake, kebab, lower, loud_snake, loud_kebab, upper, camel]
}

/// The values of a type that travels through code of its own, if they are those of `inner`: the
/// enum that it holds, or the names that its `Deserialize` lists.
pub fn through<T>(inner: Option<Values>, reader: Reader<T>, writer: Writer<T>) -> Option<Values> {
    let Half { ty, run: read } = reader?;
    let is_kept = |json: &Json, is_sent: bool| {
        let Some(value) = read_json(json, ty, read) else { return false };
        let Some(writer) = writer.as_ref().filter(|_| is_sent) else { return true };
        written_json(ty, &|output| (writer.run)(&value, output)).as_ref() == Ok(json)
    };
    keep_if_unchanged(inner?, ty, &is_kept)
}

fn keep_if_unchanged(
    mut values: Values,
    ty: FieldType,
    is_kept: &dyn Fn(&Json, bool) -> bool,
) -> Option<Values> {
    if values.accepted.is_empty() || !values.accepted.iter().all(|json| is_kept(json, false)) {
        return None;
    }
    if !values.sent.iter().all(|json| is_kept(json, true)) {
        return None;
    }
    values.has_catch_all = is_kept(&unlikely_value(ty, &values.accepted), false);
    values.sends_instead = None;
    Some(values)
}
