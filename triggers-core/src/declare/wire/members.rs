//! Declared fields as the members of one JSON object: a request's `params`, or a reply's
//! `fields`.

use super::erase::{Lent, Slot};
use super::field::InputField;
use super::reader::{Next, Reader};
use super::writer::{Object, Unsendable};

/// Where a struct is decoded into.
pub struct Slots<'a, 's> {
    pub(super) fields: &'static [InputField],
    /// Indices of `fields`, in the order of their names.
    pub(super) by_name: &'a [usize],
    /// `values[i]` is an `Option` of the type of `fields[i]`.
    pub(super) values: &'a mut [Slot<'s>],
    pub(super) filled: usize,
}

/// Why an object does not have the declared fields.
#[derive(Clone, Copy)]
pub(super) enum Fault<Field = &'static InputField> {
    NotJson,
    Missing(Field),
    Repeated(Field),
    Mismatch(Field),
}

pub(super) enum Key {
    Declared(usize),
    Unknown,
    End,
}

/// What an object is read into: a struct's slots, or the values of a manifest's fields.
pub(super) trait Members {
    type Field;

    /// Reads the next key. `likely` is the index of the field after the one that was read last.
    fn key(&self, reader: &mut Reader<'_>, first: bool, likely: usize) -> Option<Key>;

    fn fill(&mut self, reader: &mut Reader<'_>, index: usize) -> Result<(), Fault<Self::Field>>;
}

/// Reads one object. Unknown keys are passed over.
#[inline(always)]
pub(super) fn read<M: Members>(
    members: &mut M,
    reader: &mut Reader<'_>,
) -> Result<(), Fault<M::Field>> {
    let (mut first, mut likely) = (true, 0);
    loop {
        match members.key(reader, first, likely).ok_or(Fault::NotJson)? {
            Key::Declared(index) => {
                members.fill(reader, index)?;
                likely = index + 1;
            }
            Key::Unknown => reader.skip().ok_or(Fault::NotJson)?,
            Key::End => return Ok(()),
        }
        first = false;
    }
}

impl Slots<'_, '_> {
    #[inline]
    pub(super) fn read(&mut self, reader: &mut Reader<'_>) -> Result<(), Fault> {
        read(self, reader)
    }

    /// Fails unless every required field has been read.
    #[inline]
    pub(super) fn finish(&mut self) -> Result<(), Fault> {
        if self.filled < self.fields.len() {
            for (field, value) in self.fields.iter().zip(&mut *self.values) {
                if !field.shape.fill.is_some_and(|fill| (fill.finish)(value.as_any())) {
                    return Err(Fault::Missing(field));
                }
            }
        }
        Ok(())
    }

    fn search(&self, name: &str) -> Key {
        // Names differ early, so a loop over bytes beats `memcmp`.
        let compare = |&index: &usize| self.fields[index].name.bytes().cmp(name.bytes());
        match self.by_name.binary_search_by(compare) {
            Ok(position) => Key::Declared(self.by_name[position]),
            Err(_) => Key::Unknown,
        }
    }
}

impl Members for Slots<'_, '_> {
    type Field = &'static InputField;

    /// Keys come in declaration order from a struct, and sorted from a Go map. Trying those two
    /// guesses first usually saves parsing the key and searching for it.
    #[inline(always)]
    fn key(&self, reader: &mut Reader<'_>, first: bool, likely: usize) -> Option<Key> {
        match reader.next_member(first) {
            Next::End => return Some(Key::End),
            Next::Key(text) => {
                if let Some(field) = self.fields.get(likely)
                    && reader.eat_key(text, field.name)
                {
                    return Some(Key::Declared(likely));
                }
                if let Some(&next_sorted) = self.by_name.get(self.filled)
                    && reader.eat_key(text, self.fields[next_sorted].name)
                {
                    return Some(Key::Declared(next_sorted));
                }
            }
            Next::Unusual => {}
        }
        Some(reader.key(first, |name| self.search(name))?.unwrap_or(Key::End))
    }

    #[inline(always)]
    fn fill(&mut self, reader: &mut Reader<'_>, index: usize) -> Result<(), Fault> {
        let field = &self.fields[index];
        let value = reader.value(field.ty);
        let was_empty = match (&mut self.values[index], field.shape.is_builtin) {
            (Slot::String(slot), true) => {
                value.text(|text| Some(slot.replace(text.into()).is_none()))
            }
            (Slot::I64(slot), true) => {
                value.integer().and_then(|int| Some(slot.replace(int.try_into().ok()?).is_none()))
            }
            (Slot::Bool(slot), true) => value.bool().map(|flag| slot.replace(flag).is_none()),
            (slot, _) => field.shape.fill.and_then(|fill| (fill.read)(slot.as_any(), value)),
        };
        match was_empty {
            Some(true) => {
                self.filled += 1;
                Ok(())
            }
            Some(false) => Err(Fault::Repeated(field)),
            None => Err(Fault::Mismatch(field)),
        }
    }
}

/// Writes a body that begins with `opening`. `values[i]` is the value of `fields[i]`. The error
/// has the name of the field at fault.
#[inline(always)]
pub(super) fn write(
    opening: &[u8],
    fields: &[InputField],
    values: &[Lent<'_>],
) -> Result<Vec<u8>, (&'static str, Unsendable)> {
    let mut body = Vec::new();
    let mut object = Object::open(&mut body, opening, fields.len());
    for (field, &value) in fields.iter().zip(values) {
        let output = object.member(field.name, field.ty);
        let sent = match (value, field.shape.is_builtin, field.shape.send) {
            (Lent::String(text), true, _) => output.text(text),
            (Lent::I64(&int), true, _) => output.integer(int.into()),
            (Lent::Bool(&flag), true, _) => output.bool(flag),
            (_, _, Some(send)) => send(value.as_any(), output),
            (_, _, None) => Err(Unsendable::NoWireForm),
        };
        sent.map_err(|reason| (field.name, reason))?;
    }
    object.close();
    Ok(body)
}
