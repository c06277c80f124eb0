//! A deserializer of one scalar that has been read from the wire already, by the wire's own rules.

use std::error::Error;
use std::fmt;

use serde_core::de::value::BorrowedStrDeserializer;
use serde_core::de::{self, Deserializer, Visitor};
use serde_core::forward_to_deserialize_any;

/// A `Deserialize` refused its value. The reason is dropped, since it may quote that value.
#[derive(Debug)]
pub(super) struct Refused;

impl fmt::Display for Refused {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the value is refused")
    }
}

impl Error for Refused {}

impl de::Error for Refused {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self
    }
}

/// A value of one of the wire's four types. It visits as serde_json would.
pub(super) trait Scalar<'de>: Sized {
    fn visit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refused>;

    #[inline]
    fn visit_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refused> {
        self.visit(visitor)
    }

    #[inline]
    fn visit_enum<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Refused> {
        Err(Refused)
    }
}

impl<'de> Scalar<'de> for &'de str {
    #[inline]
    fn visit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refused> {
        visitor.visit_borrowed_str(self)
    }

    #[inline]
    fn visit_enum<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refused> {
        visitor.visit_enum(BorrowedStrDeserializer::new(self))
    }
}

impl<'de> Scalar<'de> for i128 {
    #[inline]
    fn visit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refused> {
        match u64::try_from(self) {
            Ok(int) => visitor.visit_u64(int),
            Err(_) => visitor.visit_i64(self.try_into().map_err(|_| Refused)?),
        }
    }
}

impl<'de> Scalar<'de> for bool {
    #[inline]
    fn visit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refused> {
        visitor.visit_bool(self)
    }
}

/// An `f32` is rounded from the text. Rounding it from `wide` would round twice.
pub(super) struct Double<F> {
    pub(super) wide: f64,
    pub(super) narrow: F,
}

impl<'de, F: FnOnce() -> Option<f32>> Scalar<'de> for Double<F> {
    #[inline]
    fn visit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refused> {
        visitor.visit_f64(self.wide)
    }

    fn visit_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refused> {
        visitor.visit_f32((self.narrow)().ok_or(Refused)?)
    }
}

pub(super) struct One<S>(pub(super) S);

impl<'de, S: Scalar<'de>> Deserializer<'de> for One<S> {
    type Error = Refused;

    #[inline]
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refused> {
        self.0.visit(visitor)
    }

    #[inline]
    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refused> {
        self.0.visit_f32(visitor)
    }

    #[inline]
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refused> {
        visitor.visit_some(self)
    }

    #[inline]
    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Refused> {
        visitor.visit_newtype_struct(self)
    }

    #[inline]
    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Refused> {
        self.0.visit_enum(visitor)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f64 char str string bytes byte_buf unit
        unit_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}
