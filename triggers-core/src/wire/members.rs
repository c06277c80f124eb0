//! A struct's fields as the members of one JSON object: a request's `params`, or a reply's `fields`.

use std::any::Any;

use super::column::Column;
use super::reader::{Next, Reader};
use super::writer::{Object, Unsendable};

/// Where a struct is decoded into.
pub struct Slots<'a, 's> {
    pub(super) columns: &'a [Column],
    /// Indices of `columns`, in the order of their names.
    pub(super) by_name: &'a [usize],
    /// `values[i]` is an `Option` of the type of `columns[i]`.
    pub(super) values: &'a mut [&'s mut dyn Any],
    pub(super) filled: usize,
}

/// Why an object does not fill its slots.
#[derive(Clone, Copy)]
pub(super) enum Fault {
    NotJson,
    Missing(Column),
    Repeated(Column),
    Mismatch(Column),
}

enum Key {
    Declared(usize),
    Unknown,
    End,
}

impl Slots<'_, '_> {
    /// Reads one object. Unknown keys are passed over.
    #[inline]
    pub(super) fn read(&mut self, reader: &mut Reader<'_>) -> Result<(), Fault> {
        let (mut first, mut previous) = (true, usize::MAX);
        loop {
            match self.key(reader, first, previous.wrapping_add(1)).ok_or(Fault::NotJson)? {
                Key::Declared(index) => {
                    self.fill(reader, index)?;
                    previous = index;
                }
                Key::Unknown => reader.skip().ok_or(Fault::NotJson)?,
                Key::End => return Ok(()),
            }
            first = false;
        }
    }

    /// Fails unless every required field has been read.
    #[inline]
    pub(super) fn finish(&mut self) -> Result<(), Fault> {
        if self.filled < self.columns.len() {
            for (column, value) in self.columns.iter().zip(&mut *self.values) {
                if !column.shape.fill.is_some_and(|fill| (fill.finish)(*value)) {
                    return Err(Fault::Missing(*column));
                }
            }
        }
        Ok(())
    }

    /// Keys come in declaration order from a struct, and sorted from a Go map. Trying those two
    /// guesses first usually saves parsing the key and searching for it.
    #[inline(always)]
    fn key(&self, reader: &mut Reader<'_>, first: bool, next_declared: usize) -> Option<Key> {
        match reader.next_member(first) {
            Next::End => return Some(Key::End),
            Next::Key(text) => {
                if let Some(column) = self.columns.get(next_declared)
                    && reader.eat_key(text, column.name)
                {
                    return Some(Key::Declared(next_declared));
                }
                if let Some(&next_sorted) = self.by_name.get(self.filled)
                    && reader.eat_key(text, self.columns[next_sorted].name)
                {
                    return Some(Key::Declared(next_sorted));
                }
            }
            Next::Unusual => {}
        }
        Some(reader.key(first, |name| self.search(name))?.unwrap_or(Key::End))
    }

    fn search(&self, name: &str) -> Key {
        // Names differ early, so a loop over bytes beats `memcmp`.
        let compare = |&index: &usize| self.columns[index].name.bytes().cmp(name.bytes());
        match self.by_name.binary_search_by(compare) {
            Ok(position) => Key::Declared(self.by_name[position]),
            Err(_) => Key::Unknown,
        }
    }

    #[inline(always)]
    fn fill(&mut self, reader: &mut Reader<'_>, index: usize) -> Result<(), Fault> {
        let column = &self.columns[index];
        let value = reader.value(column.shape.declared);
        match column.shape.fill.and_then(|fill| (fill.read)(self.values[index], value)) {
            Some(true) => {
                self.filled += 1;
                Ok(())
            }
            Some(false) => Err(Fault::Repeated(*column)),
            None => Err(Fault::Mismatch(*column)),
        }
    }
}

/// Writes a body that begins with `opening`. `values[i]` is the field of `columns[i]`. The error
/// has the name of the field at fault.
#[inline]
pub(super) fn write(
    opening: &[u8],
    columns: &[Column],
    values: &[&dyn Any],
) -> Result<Vec<u8>, (&'static str, Unsendable)> {
    let mut body = Vec::new();
    let mut object = Object::open(&mut body, opening, columns.len());
    for (column, &value) in columns.iter().zip(values) {
        let output = object.member(column.name, column.shape.declared);
        let sent = match column.shape.send {
            Some(send) => send(value, output),
            None => Err(Unsendable::NoWireForm),
        };
        sent.map_err(|reason| (column.name, reason))?;
    }
    object.close();
    Ok(body)
}
