//! A cursor over a JSON body. jiter and serde_json do the parsing; `None` means "not that".

use std::mem;

use jiter::{Jiter, JiterResult, NumberInt, Peek};
use serde_core::de::IgnoredAny;

use super::number::{whole_float, whole_value};
use crate::field::FieldType;

pub struct Reader<'a> {
    rest: &'a [u8],
    /// Scratch space for strings with escapes, kept from one value to the next.
    tape: Vec<u8>,
}

impl<'a> Reader<'a> {
    #[inline]
    pub(crate) fn new(body: &'a [u8]) -> Self {
        Self { rest: body, tape: Vec::new() }
    }

    #[inline]
    pub(crate) fn rest(&self) -> &'a [u8] {
        self.rest
    }

    /// Runs one parser step, and moves on only if it succeeds.
    #[inline(always)]
    fn step<T>(&mut self, parse: impl FnOnce(&mut Jiter<'a>) -> JiterResult<T>) -> Option<T> {
        let mut parser = Jiter::with_tape(self.rest, mem::take(&mut self.tape));
        let value = parse(&mut parser).ok();
        if value.is_some() {
            self.rest = &self.rest[parser.current_index()..];
        }
        self.tape = parser.into_tape();
        value
    }

    /// Consumes `expected` if the body goes on with exactly these bytes.
    #[inline]
    pub(crate) fn eat(&mut self, expected: &[u8]) -> bool {
        self.rest.strip_prefix(expected).map(|rest| self.rest = rest).is_some()
    }

    /// Consumes `key`, which is `,"name":`, with `{` in place of the comma if it is the `first`.
    #[inline]
    pub(crate) fn eat_key(&mut self, first: bool, key: &str) -> bool {
        let lead = if first { b'{' } else { b',' };
        let after = self
            .rest
            .strip_prefix(&[lead])
            .and_then(|rest| rest.strip_prefix(&key.as_bytes()[1..]));
        after.map(|rest| self.rest = rest).is_some()
    }

    pub(crate) fn peek(&mut self) -> Option<Peek> {
        self.step(Jiter::peek)
    }

    /// Reads an object's next key, unescaped, or opens the object if `first`. The inner `None` is
    /// the object's end.
    #[inline]
    pub(crate) fn key<T>(
        &mut self,
        first: bool,
        read: impl FnOnce(&str) -> T,
    ) -> Option<Option<T>> {
        self.step(|parser| {
            Ok(if first { parser.next_object() } else { parser.next_key() }?.map(read))
        })
    }

    /// Passes over any one value, and returns its bytes.
    pub(crate) fn skip(&mut self) -> Option<&'a [u8]> {
        // jiter's skip refuses lone surrogates and deep nesting, which an unknown key may hold.
        let mut values = serde_json::Deserializer::from_slice(self.rest).into_iter::<IgnoredAny>();
        values.next()?.ok()?;
        let (value, rest) = self.rest.split_at(values.byte_offset());
        self.rest = rest;
        Some(value)
    }

    /// Whether nothing but white space is left.
    #[inline]
    pub(crate) fn is_finished(&mut self) -> bool {
        self.rest.is_empty() || self.step(Jiter::finish).is_some()
    }

    /// The next value, which the wire may spell only as `declared` allows.
    #[inline]
    pub(crate) fn value(&mut self, declared: FieldType) -> Value<'_, 'a> {
        Value { reader: self, declared }
    }

    fn number_text(&mut self) -> Option<&'a str> {
        let before = self.rest;
        let length = self.step(|parser| parser.next_number_bytes().map(<[u8]>::len))?;
        let end = before.len() - self.rest.len();
        str::from_utf8(&before[end - length..end]).ok()
    }
}

/// One JSON value that is about to be read as a scalar.
pub struct Value<'r, 'a> {
    reader: &'r mut Reader<'a>,
    declared: FieldType,
}

impl Value<'_, '_> {
    #[inline]
    pub(crate) fn bool(self) -> Option<bool> {
        self.reader.step(Jiter::next_bool)
    }

    #[inline]
    pub fn text<T>(self, convert: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        self.reader.step(|parser| parser.next_str().map(convert))?
    }

    pub(crate) fn integer(self) -> Option<i128> {
        let start = self.reader.rest;
        if let Some(NumberInt::Int(small)) = self.reader.step(Jiter::next_int) {
            return Some(small.into());
        }
        // If another crate turns on jiter's `num-bigint`, that step also consumes larger ints.
        self.reader.rest = start;
        let text = self.reader.number_text()?;
        if self.declared == FieldType::Int { text.parse().ok() } else { whole_value(text) }
    }

    pub(crate) fn f64(self) -> Option<f64> {
        if self.declared == FieldType::Int {
            return self.exact_float(|int| int as f64);
        }
        self.reader.step(Jiter::next_float).filter(|float| float.is_finite())
    }

    /// Rounds once, from the text: going through an `f64` would round twice.
    pub(crate) fn f32(self) -> Option<f32> {
        if self.declared == FieldType::Int {
            return self.exact_float(|int| int as f32);
        }
        self.reader.number_text()?.parse().ok().filter(|float: &f32| float.is_finite())
    }

    fn exact_float<F: Copy + Into<f64>>(self, round: fn(i64) -> F) -> Option<F> {
        let int = i64::try_from(self.integer()?).ok()?;
        Some(round(int)).filter(|&float| whole_float(float.into()) == Some(int.into()))
    }
}
