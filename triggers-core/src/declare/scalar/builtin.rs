//! The standard library's scalars.

use std::borrow::Cow;
use std::num::NonZero;
use std::sync::Arc;

use super::{Derived, LookupScalar, Receive, Transmit};
use crate::declare::field_type::FieldType;
use crate::declare::wire::{Form, Output, Sent, Value};

macro_rules! sent {
    ($ty:ty, $declared:ident, $must_be:expr, |$this:ident, $output:ident| $write:expr) => {
        #[diagnostic::do_not_recommend]
        impl LookupScalar for $ty {
            type __Codec = Derived;
        }

        impl Transmit for $ty {
            const FORM: Form =
                Form { is_standard: true, ..Form::new(FieldType::$declared, $must_be) };

            #[inline]
            fn write(&self, $output: Output<'_, '_>) -> Sent {
                let $this = self;
                $write
            }
        }
    };
}

macro_rules! received {
    ($ty:ty, |$value:ident| $read:expr) => {
        impl Receive for $ty {
            const FORM: Form = <Self as Transmit>::FORM;

            #[inline]
            fn read($value: Value<'_, '_>) -> Option<Self> {
                $read
            }
        }
    };
}

macro_rules! integers {
    ($($ty:ty: $range:literal,)*) => {$(
        sent!($ty, Int, concat!("an int", $range), |int, output| output.integer(*int as i128));
        received!($ty, |value| value.integer()?.try_into().ok());

        sent!(NonZero<$ty>, Int, concat!("a non-zero int", $range), |int, output| {
            int.get().write(output)
        });
        received!(NonZero<$ty>, |value| NonZero::new(<$ty>::read(value)?));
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

sent!(bool, Bool, "a bool", |flag, output| output.bool(*flag));
received!(bool, |value| value.bool());

sent!(f64, Double, "a number that a 64-bit float can hold", |float, output| output.f64(*float));
received!(f64, |value| value.f64());

sent!(f32, Double, "a number that a 32-bit float can hold", |float, output| output.f32(*float));
received!(f32, |value| value.f32());

const A_STRING: &str = "a string of valid Unicode";

macro_rules! strings {
    ($($ty:ty: $own:expr,)*) => {$(
        sent!($ty, String, A_STRING, |text, output| output.text(text));
        received!($ty, |value| value.text(|text| Some($own(text))));
    )*};
}

strings! {
    String: String::from,
    Box<str>: Box::from,
    Arc<str>: Arc::from,
    Cow<'static, str>: |text: &str| Cow::Owned(text.to_owned()),
}

// It is only sent, since a request does not live for `'static`.
sent!(&'static str, String, A_STRING, |text, output| output.text(text));
