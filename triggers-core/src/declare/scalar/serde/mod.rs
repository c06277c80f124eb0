//! The `serde` route: a type travels through its own `Serialize` and `Deserialize`.

mod read;
mod wanted;
mod write;

use std::marker::PhantomData;

use serde_core::Serialize;
use serde_core::de::DeserializeOwned;
use serde_json::Value as Json;
pub(crate) use wanted::ask;

use self::read::{Double, One};
use self::write::OneScalar;
use super::Transmit;
use super::listing::{self, Half};
use super::route::{Reads, Writes};
use crate::declare::field_type::FieldType;
use crate::declare::wire::values::{read_json, written_json};
use crate::declare::wire::{Form, Output, Sent, Value, Values};

/// `#[manifest(serde = "..")]`. The declared type is that of the standard scalar `W`.
pub struct Serde<W>(PhantomData<W>);

impl<W: Transmit> Serde<W> {
    const TYPE: FieldType = W::FORM.ty;
    const DECLARED: Form = Form::new(Self::TYPE, W::FORM.expected.must_be);

    /// The values of a derived enum from any crate, by the names that its `Deserialize` lists.
    pub(crate) fn accepted<T: DeserializeOwned>() -> Option<Values> {
        let accepted = ask::<T>().variants.iter().copied().map(Json::from).collect();
        let reader = Half { ty: Self::TYPE, run: <Self as Reads<T>>::read as _ };
        listing::through(Some(Values { accepted, ..Values::default() }), Some(reader), None)
    }

    /// [`Self::accepted`], and what each of those is sent as.
    pub(crate) fn values<T: DeserializeOwned + Serialize>() -> Option<Values> {
        let mut values = Self::accepted::<T>()?;
        for name in &values.accepted {
            let value: T = read_json(name, Self::TYPE, Self::read)?;
            let sent = written_json(Self::TYPE, &|output| Self::write(&value, output));
            let sent = sent.ok().filter(|sent| !values.sent.contains(sent));
            values.sent.extend(sent);
        }
        Some(values)
    }
}

impl<T: DeserializeOwned, W: Transmit> Reads<T> for Serde<W> {
    const FORM: Form = Form { wanted: Some(ask::<T>), ..Self::DECLARED.judged_by::<T>() };

    #[inline]
    fn read(value: Value<'_, '_>) -> Option<T> {
        // With a constant for each test, only one branch is compiled.
        if const { matches!(Self::TYPE, FieldType::String) } {
            value.text(|text| T::deserialize(One(text)).ok())
        } else if const { matches!(Self::TYPE, FieldType::Int) } {
            T::deserialize(One(value.integer()?)).ok()
        } else if const { matches!(Self::TYPE, FieldType::Bool) } {
            T::deserialize(One(value.bool()?)).ok()
        } else {
            let (wide, narrow) = value.double()?;
            T::deserialize(One(Double { wide, narrow })).ok()
        }
    }
}

impl<T: Serialize, W: Transmit> Writes<T> for Serde<W> {
    const FORM: Form = Self::DECLARED;

    #[inline]
    fn write(value: &T, output: Output<'_, '_>) -> Sent {
        value.serialize(OneScalar { ty: Self::TYPE, output })
    }
}
