//! A serializer that takes one scalar of the declared type, and nothing else.

use std::error::Error;
use std::fmt::Display;

use serde_core::ser::{self, Impossible, Serialize, Serializer};

use crate::declare::field_type::FieldType;
use crate::declare::wire::{Output, Sent, Unsendable};

impl Error for Unsendable {}

impl ser::Error for Unsendable {
    /// The reason is dropped, since it may quote the value.
    fn custom<T: Display>(_: T) -> Self {
        Self::NoWireForm
    }
}

pub(super) struct OneScalar<'w, 'b> {
    pub(super) ty: FieldType,
    pub(super) output: Output<'w, 'b>,
}

impl<'w, 'b> OneScalar<'w, 'b> {
    /// The output, if a value of the type `written` may go there. An int is a double too.
    #[inline]
    fn output_for(self, written: FieldType) -> Result<Output<'w, 'b>, Unsendable> {
        let fits = self.ty == written || (self.ty, written) == (FieldType::Double, FieldType::Int);
        if fits { Ok(self.output) } else { Err(Unsendable::OtherType(Some(written))) }
    }
}

macro_rules! integers {
    ($($method:ident($ty:ty))*) => {$(
        #[inline]
        fn $method(self, value: $ty) -> Sent {
            self.serialize_i128(value.into())
        }
    )*};
}

macro_rules! not_flat {
    ($($method:ident($($argument:ty),*) -> $ok:ty;)*) => {$(
        fn $method(self, $(_: $argument),*) -> Result<$ok, Unsendable> {
            Err(Unsendable::OtherType(None))
        }
    )*};
}

type Name = &'static str;
type Never = Impossible<(), Unsendable>;

impl Serializer for OneScalar<'_, '_> {
    type Ok = ();
    type Error = Unsendable;
    type SerializeSeq = Never;
    type SerializeTuple = Never;
    type SerializeTupleStruct = Never;
    type SerializeTupleVariant = Never;
    type SerializeMap = Never;
    type SerializeStruct = Never;
    type SerializeStructVariant = Never;

    integers! {
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64)
        serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64)
    }

    #[inline]
    fn serialize_i128(self, value: i128) -> Sent {
        self.output_for(FieldType::Int)?.integer(value)
    }

    fn serialize_u128(self, value: u128) -> Sent {
        self.serialize_i128(value.try_into().unwrap_or(i128::MAX))
    }

    #[inline]
    fn serialize_bool(self, value: bool) -> Sent {
        self.output_for(FieldType::Bool)?.bool(value)
    }

    fn serialize_f32(self, value: f32) -> Sent {
        self.output_for(FieldType::Double)?.f32(value)
    }

    #[inline]
    fn serialize_f64(self, value: f64) -> Sent {
        self.output_for(FieldType::Double)?.f64(value)
    }

    fn serialize_char(self, value: char) -> Sent {
        self.serialize_str(value.encode_utf8(&mut [0; 4]))
    }

    fn serialize_str(self, value: &str) -> Sent {
        self.output_for(FieldType::String)?.text(value)
    }

    fn collect_str<T: Display + ?Sized>(self, value: &T) -> Sent {
        self.output_for(FieldType::String)?.display(&value)
    }

    #[inline]
    fn serialize_unit_variant(self, _: Name, _: u32, variant: Name) -> Sent {
        self.serialize_str(variant)
    }

    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: Name, value: &T) -> Sent {
        value.serialize(self)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Sent {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: Name,
        _: u32,
        _: Name,
        _: &T,
    ) -> Sent {
        Err(Unsendable::OtherType(None))
    }

    not_flat! {
        serialize_none() -> ();
        serialize_unit() -> ();
        serialize_unit_struct(Name) -> ();
        serialize_bytes(&[u8]) -> ();
        serialize_seq(Option<usize>) -> Never;
        serialize_map(Option<usize>) -> Never;
        serialize_tuple(usize) -> Never;
        serialize_tuple_struct(Name, usize) -> Never;
        serialize_tuple_variant(Name, u32, Name, usize) -> Never;
        serialize_struct(Name, usize) -> Never;
        serialize_struct_variant(Name, u32, Name, usize) -> Never;
    }
}
