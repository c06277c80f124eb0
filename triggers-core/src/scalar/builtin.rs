//! The standard library's scalars.

use std::borrow::Cow;
use std::num::NonZero;
use std::sync::Arc;

use super::{Codec, Limits, LookupScalar};
use crate::field_type::FieldType;

macro_rules! scalar {
    ($ty:ty, $sent_as:ident, $expected:expr, $read:expr, $write:expr) => {
        #[diagnostic::do_not_recommend]
        impl LookupScalar for $ty {
            type __Limits = Limits;

            const __CODEC: Codec<Self> = Codec {
                is_builtin: true,
                ..Codec::new(FieldType::$sent_as, $expected, $read, $write)
            };
        }
    };
}

macro_rules! integers {
    ($($ty:ty: $range:literal,)*) => {$(
        scalar!(
            $ty,
            Int,
            concat!("an int", $range),
            |value| value.integer()?.try_into().ok(),
            |&value, output| output.integer(value as i128)
        );
        scalar!(
            NonZero<$ty>,
            Int,
            concat!("a non-zero int", $range),
            |value| NonZero::new(<$ty>::__CODEC.read(value)?),
            |value, output| <$ty>::__CODEC.write(&value.get(), output)
        );
    )*};
}

integers! {
    i8: " from -128 to 127",
    i16: " from -32768 to 32767",
    i32: " from -2147483648 to 2147483647",
    i64: " within 64 signed bits",
    isize: " within the range of `isize`",
    u8: " from 0 to 255",
    u16: " from 0 to 65535",
    u32: " from 0 to 4294967295",
    u64: " from 0 to 18446744073709551615",
    usize: " within the range of `usize`",
}

scalar!(bool, Bool, "a bool", |value| value.bool(), |&value, output| output.bool(value));
scalar!(
    f64,
    Double,
    "a number that a 64-bit float can hold",
    |value| value.f64(),
    |&value, output| output.f64(value)
);
scalar!(
    f32,
    Double,
    "a number that a 32-bit float can hold",
    |value| value.f32(),
    |&value, output| output.f32(value)
);

const A_STRING: &str = "a string of valid Unicode";

macro_rules! strings {
    ($($ty:ty: $own:expr,)*) => {$(
        scalar!(
            $ty,
            String,
            A_STRING,
            |value| value.text(|text| Some($own(text))),
            |value,
            output| output.text(value)
        );
    )*};
}

strings! {
    String: String::from,
    Box<str>: Box::from,
    Arc<str>: Arc::from,
    Cow<'static, str>: |text: &str| Cow::Owned(text.to_owned()),
}

/// Results only: a request does not live for `'static`.
#[diagnostic::do_not_recommend]
impl LookupScalar for &'static str {
    type __Limits = Limits<true>;

    const __CODEC: Codec<Self> = Codec {
        write: Some(|value, output| output.text(value)),
        ..Codec::empty(FieldType::String)
    };
}
