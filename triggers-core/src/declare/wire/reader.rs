//! A cursor over a JSON body. jiter and serde_json do the parsing; `None` means "not that".

use jiter::{Jiter, JiterResult, NumberInt, Peek};
use serde_core::de::IgnoredAny;

use super::number::{MAX_EXACT_DOUBLE, whole_float, whole_value};
use crate::declare::field_type::FieldType;

#[derive(Clone, Copy)]
pub struct Reader<'a> {
    rest: &'a [u8],
    /// Whether an `int` may be spelt as a double, such as `5.0`. Pydantic replies in that way for a
    /// float that is declared `int`. A request may not, since Go refuses it.
    takes_whole_doubles: bool,
}

/// What a quick look says of the next part of an object.
pub(crate) enum Next<'a> {
    /// A key, and these are the bytes after its opening quote. Nothing has been consumed.
    Key(&'a [u8]),
    /// The closing brace, which has been consumed.
    End,
    /// Anything else, which is left for the parser.
    Unusual,
}

impl<'a> Reader<'a> {
    #[inline]
    pub(crate) fn new(body: &'a [u8]) -> Self {
        Self { rest: body, takes_whole_doubles: false }
    }

    #[inline]
    pub(crate) fn of_reply(body: &'a [u8]) -> Self {
        Self { rest: body, takes_whole_doubles: true }
    }

    #[inline]
    pub(crate) fn rest(&self) -> &'a [u8] {
        self.rest
    }

    /// Runs one parser step, and moves on only if it succeeds.
    #[inline(always)]
    fn step<T>(&mut self, parse: impl FnOnce(&mut Jiter<'a>) -> JiterResult<T>) -> Option<T> {
        let mut parser = Jiter::new(self.rest);
        let value = parse(&mut parser).ok()?;
        self.rest = &self.rest[parser.current_index()..];
        Some(value)
    }

    /// Consumes `expected` if the body goes on with exactly these bytes.
    #[inline]
    pub(crate) fn eat(&mut self, expected: &[u8]) -> bool {
        self.rest.strip_prefix(expected).map(|rest| self.rest = rest).is_some()
    }

    /// Looks at the next member of an object, as Go or Python would lay it out.
    #[inline(always)]
    pub(crate) fn next_member(&mut self, first: bool) -> Next<'a> {
        match (first, self.rest) {
            (true, [b'{', b'"', key @ ..])
            | (false, [b',', b'"', key @ ..] | [b',', b' ', b'"', key @ ..]) => Next::Key(key),
            (false, [b'}', rest @ ..]) => {
                self.rest = rest;
                Next::End
            }
            _ => Next::Unusual,
        }
    }

    /// Moves on to the value, if the `key` that [`next_member`](Self::next_member) gave is `name`.
    #[inline(always)]
    pub(crate) fn eat_key(&mut self, key: &'a [u8], name: &str) -> bool {
        match key.split_at_checked(name.len()) {
            Some((written, [b'"', b':', b' ', value @ ..] | [b'"', b':', value @ ..]))
                if is_same(written, name.as_bytes()) =>
            {
                self.rest = value;
                true
            }
            _ => false,
        }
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

    /// Passes over any one value.
    pub(crate) fn skip(&mut self) -> Option<()> {
        // jiter's skip refuses lone surrogates and deep nesting, which an unknown key may hold.
        let mut values = serde_json::Deserializer::from_slice(self.rest).into_iter::<IgnoredAny>();
        values.next()?.ok()?;
        self.rest = &self.rest[values.byte_offset()..];
        Some(())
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

/// `a == b` for slices of one length. Names are short, and calling `memcmp` costs more than this.
#[inline(always)]
fn is_same(a: &[u8], b: &[u8]) -> bool {
    match a.len() {
        4..8 => a.first_chunk::<4>() == b.first_chunk() && a.last_chunk::<4>() == b.last_chunk(),
        8..=16 => a.first_chunk::<8>() == b.first_chunk() && a.last_chunk::<8>() == b.last_chunk(),
        _ => a == b,
    }
}

/// One JSON value that is about to be read as a scalar.
pub struct Value<'r, 'a> {
    reader: &'r mut Reader<'a>,
    declared: FieldType,
}

impl<'a> Value<'_, 'a> {
    /// Reads a double at both widths, for code that has yet to say which it wants. The `f32` is
    /// read only if it is asked for.
    #[inline]
    pub(crate) fn double(self) -> Option<(f64, impl FnOnce() -> Option<f32> + use<'a>)> {
        let (mut before, declared) = (*self.reader, self.declared);
        Some((self.f64()?, move || before.value(declared).f32()))
    }

    #[inline]
    pub(crate) fn bool(self) -> Option<bool> {
        if self.reader.eat(b"true") {
            Some(true)
        } else if self.reader.eat(b"false") {
            Some(false)
        } else {
            self.reader.step(Jiter::next_bool)
        }
    }

    #[inline(always)]
    pub(crate) fn text<T>(self, convert: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        let is_next = self.reader.rest.first() == Some(&b'"');
        self.reader.step(|parser| {
            if is_next { parser.known_str() } else { parser.next_str() }.map(convert)
        })?
    }

    #[inline(always)]
    pub(crate) fn integer(self) -> Option<i128> {
        let start = self.reader.rest;
        let parsed = match start.first() {
            Some(&digit @ b'0'..=b'9') => {
                self.reader.step(|parser| parser.known_int(Peek::new(digit)))
            }
            _ => self.reader.step(Jiter::next_int),
        };
        if let Some(NumberInt::Int(small)) = parsed {
            return Some(small.into());
        }
        // If another crate turns on jiter's `num-bigint`, that step also consumes larger ints.
        self.reader.rest = start;
        self.unusual_integer()
    }

    #[cold]
    fn unusual_integer(self) -> Option<i128> {
        let text = self.reader.number_text()?;
        match text.parse() {
            Ok(int) => Some(int),
            Err(_) if self.declared != FieldType::Int => whole_value(text),
            // A larger double may be an id that its sender has rounded.
            Err(_) if self.reader.takes_whole_doubles => {
                whole_value(text).filter(|int| int.unsigned_abs() < MAX_EXACT_DOUBLE)
            }
            Err(_) => None,
        }
    }

    #[inline]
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
