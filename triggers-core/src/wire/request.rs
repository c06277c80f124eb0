//! Decodes `{"params":{..}}` into a struct's slots.

use std::any::Any;
use std::error::Error;
use std::fmt;

use jiter::Peek;

use super::column::Column;
use super::reader::Reader;

pub(crate) const PARAMS: &str = "params";
/// How an engine begins a request.
pub(crate) const OPENING: &[u8] = br#"{"params":"#;

/// Why a request was refused. It names the param and what was expected, never the value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RequestError(Box<Fault>);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Fault {
    Malformed,
    ParamsNotAnObject,
    ParamsRepeated,
    Missing { param: &'static str, expected: &'static str },
    Repeated { param: &'static str },
    Mismatch { param: &'static str, expected: &'static str },
}

impl RequestError {
    /// The wire name of the param at fault, unless the fault lies in the body as a whole.
    pub fn param(&self) -> Option<&'static str> {
        match *self.0 {
            Fault::Malformed | Fault::ParamsNotAnObject | Fault::ParamsRepeated => None,
            Fault::Missing { param, .. }
            | Fault::Repeated { param }
            | Fault::Mismatch { param, .. } => Some(param),
        }
    }
}

impl fmt::Display for RequestError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self.0 {
            Fault::Malformed => {
                f.write_str(r#"the request is not one JSON object in UTF-8; send {"params":{..}}"#)
            }
            Fault::ParamsNotAnObject => {
                f.write_str("`params` must be an object, keyed by param name")
            }
            Fault::ParamsRepeated => f.write_str("`params` is given twice; send it once"),
            Fault::Missing { param, expected } => write!(
                f,
                "param `{param}` is missing; every param is required, and it must be {expected}"
            ),
            Fault::Repeated { param } => write!(f, "param `{param}` is given twice; send it once"),
            Fault::Mismatch { param, expected } => write!(f, "param `{param}` must be {expected}"),
        }
    }
}

impl Error for RequestError {}

#[cold]
fn refuse(fault: Fault) -> RequestError {
    RequestError(Box::new(fault))
}

#[cold]
fn malformed() -> RequestError {
    refuse(Fault::Malformed)
}

/// Fills every slot, or fails. `slots[i]` is the `Option<T>` of `columns[i]`, and `by_name` lists
/// the columns in the order of their names.
pub fn decode(
    body: &[u8],
    columns: &[Column],
    by_name: &[usize],
    slots: &mut [&mut dyn Any],
) -> Result<(), RequestError> {
    let mut params = Params { reader: Reader::new(body), columns, by_name, slots, filled: 0 };
    params.read_request()?;
    if params.filled < columns.len() { Err(params.first_missing()) } else { Ok(()) }
}

/// Where the next key is likely to be. Keys come in declaration order from a struct and sorted from
/// a Go map, so a comparison or two usually saves parsing the key and searching for it.
struct Expected {
    /// An index of `columns`.
    declared: usize,
    /// An index of `by_name`.
    sorted: usize,
}

struct Params<'a, 's> {
    reader: Reader<'a>,
    columns: &'a [Column],
    by_name: &'a [usize],
    slots: &'a mut [&'s mut dyn Any],
    filled: usize,
}

impl Params<'_, '_> {
    fn read_request(&mut self) -> Result<(), RequestError> {
        let mut seen_params = false;
        let mut next = if self.reader.eat(OPENING) { Some(true) } else { self.request_key(true)? };
        while let Some(is_params) = next {
            if !is_params {
                self.reader.skip().ok_or_else(malformed)?;
            } else if seen_params {
                return Err(refuse(Fault::ParamsRepeated));
            } else {
                seen_params = true;
                self.read_params()?;
            }
            next = if self.reader.eat(b"}") { None } else { self.request_key(false)? };
        }
        if self.reader.is_finished() { Ok(()) } else { Err(malformed()) }
    }

    fn request_key(&mut self, first: bool) -> Result<Option<bool>, RequestError> {
        self.reader.key(first, |key| key == PARAMS).ok_or_else(malformed)
    }

    fn read_params(&mut self) -> Result<(), RequestError> {
        if self.reader.rest().first() != Some(&b'{') {
            match self.reader.peek().ok_or_else(malformed)? {
                Peek::Object => {}
                Peek::Null => return self.reader.skip().ok_or_else(malformed),
                _ => return Err(refuse(Fault::ParamsNotAnObject)),
            }
        }
        let mut first = true;
        let mut next = Expected { declared: 0, sorted: 0 };
        while let Some(known) = self.param_key(first, &mut next)? {
            first = false;
            match known {
                Some(index) => {
                    self.read_param(index)?;
                    next.declared = index + 1;
                }
                None => self.reader.skip().ok_or_else(malformed)?,
            }
        }
        Ok(())
    }

    /// The next key's column, if it has one. The inner `None` is an unknown key.
    #[inline(always)]
    fn param_key(
        &mut self,
        first: bool,
        next: &mut Expected,
    ) -> Result<Option<Option<usize>>, RequestError> {
        let Self { reader, columns, by_name, .. } = self;
        if columns.get(next.declared).is_some_and(|column| reader.eat_key(first, column.name)) {
            return Ok(Some(Some(next.declared)));
        }
        if !first && reader.eat(b"}") {
            return Ok(None);
        }
        for (position, &index) in by_name.iter().enumerate().skip(next.sorted).take(2) {
            if reader.eat_key(first, columns[index].name) {
                next.sorted = position + 1;
                return Ok(Some(Some(index)));
            }
        }
        let find = |key: &str| {
            if columns.get(next.declared).is_some_and(|column| column.name == key) {
                return Some(next.declared);
            }
            // Names differ early, so a loop over bytes beats `memcmp`.
            let position = by_name
                .binary_search_by(|&index| columns[index].name.bytes().cmp(key.bytes()))
                .ok()?;
            next.sorted = position + 1;
            Some(by_name[position])
        };
        reader.key(first, find).ok_or_else(malformed)
    }

    #[inline(always)]
    fn read_param(&mut self, index: usize) -> Result<(), RequestError> {
        let column = &self.columns[index];
        let value = self.reader.value(column.shape.declared);
        match column.shape.fill.and_then(|fill| (fill.read)(self.slots[index], value)) {
            Some(true) => {
                self.filled += 1;
                Ok(())
            }
            Some(false) => Err(refuse(Fault::Repeated { param: column.name })),
            None => {
                Err(refuse(Fault::Mismatch { param: column.name, expected: column.shape.expected }))
            }
        }
    }

    #[cold]
    fn first_missing(&self) -> RequestError {
        let is_filled = |column: &Column, slot: &dyn Any| {
            column.shape.fill.is_some_and(|fill| (fill.is_filled)(slot))
        };
        let missing =
            self.columns.iter().zip(&*self.slots).find(|(column, slot)| !is_filled(column, **slot));
        missing.map_or_else(malformed, |(column, _)| {
            refuse(Fault::Missing { param: column.name, expected: column.shape.expected })
        })
    }
}
