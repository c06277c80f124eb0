// What an author would write when told to write an adapter or a scalar.

use triggers_core::via::{Adapter, FromWire, ToWire};

pub struct Mine;

impl Adapter for Mine {
    type Wire = String;
}

impl<T> FromWire<T> for Mine {
    fn from_wire(_: String) -> Option<T> {
        None
    }
}

impl<T> ToWire<T> for Mine {
    fn to_wire(_: &T) -> Option<String> {
        None
    }
}

macro_rules! custom_scalar {
    ($ty:ty) => {
        impl triggers_core::CustomScalar for $ty {
            type Wire = String;

            fn from_wire(_: String) -> Option<Self> {
                None
            }

            fn to_wire(&self) -> Option<String> {
                None
            }
        }
    };
}

macro_rules! display {
    ($ty:ty) => {
        impl std::fmt::Display for $ty {
            fn fmt(&self, _: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                Ok(())
            }
        }
    };
}

macro_rules! from_str {
    ($ty:ty) => {
        impl std::str::FromStr for $ty {
            type Err = ();

            fn from_str(_: &str) -> Result<Self, ()> {
                Err(())
            }
        }
    };
}
