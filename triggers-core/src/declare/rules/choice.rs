//! Which route a derived scalar takes. One that names none gets one only where none of its own code
//! would be passed over.

use super::facts::Facts;
use super::refusals::*;
use super::verdict::{PASSES, Verdict};
use crate::declare::field_type::FieldType;
use crate::declare::scalar::newtype::{INNER, REFUSED, TRY_FROM, WHOLE, is_nutype};

/// A scalar's route, or why it has none.
#[derive(Clone, Copy)]
pub struct Choice {
    /// The `CHOICE` of [`Chosen`](super::Chosen).
    pub route: u8,
    /// The verdict on the scalar itself.
    pub of_type: Verdict,
    /// The verdict on the value inside it.
    pub of_value: Verdict,
}

impl Choice {
    const fn route(route: u8) -> Self {
        Self { route, of_type: PASSES, of_value: PASSES }
    }

    const fn refusal(of_type: Verdict) -> Self {
        Self { route: REFUSED, of_type, of_value: PASSES }
    }

    /// `route`, if the scalar has the impls that it needs.
    pub const fn named(route: u8, has_impls: bool, refusal: Verdict) -> Self {
        if has_impls { Self::route(route) } else { Self::refusal(refusal) }
    }

    /// This choice, if the value inside the scalar can travel.
    pub const fn holding(self, value: Facts) -> Self {
        match value.of_inner_value() {
            PASSES => self,
            of_value => Self { route: REFUSED, of_type: PASSES, of_value },
        }
    }

    /// For a struct or an enum that is not one value, and names no route.
    pub const fn of_other_shape(has_serde: bool, otherwise: Verdict) -> Self {
        Self::refusal(if has_serde { SerdeType } else { otherwise })
    }
}

/// What serde's `from`, `try_from` and `into` say on a newtype.
#[derive(Clone, Copy)]
pub enum Conversions {
    None,
    /// It has only `try_from`, which names the type inside.
    TryFromInner,
    /// They name these types, one for each direction.
    Through([Facts; 2]),
}

/// What is known of a struct with one value that names no route.
pub struct Newtype {
    pub value: Facts,
    /// The value has `display`, `via` or `serde`.
    pub is_converted: bool,
    /// It is `display`, and has a `Display` or a `FromStr` of its own.
    pub has_own_format: bool,
    pub serializes: bool,
    pub deserializes: bool,
    pub conversions: Conversions,
    /// It has `#[serde(try_from)]`, so a derived `Deserialize` runs its `TryFrom`.
    pub deserializes_by_try_from: bool,
    pub has_markers: bool,
    /// serde's derives would make it an object: its field has a name, and it is not `transparent`.
    pub may_be_an_object: bool,
    pub has_try_from: bool,
    pub has_from: bool,
    /// It has `FromStr`, or a `TryFrom` of text that can fail.
    pub parses_text: bool,
    /// It has a `TryFrom` of some number that can fail.
    pub checks_a_number: bool,
    pub module: &'static str,
}

impl Newtype {
    pub const fn choose(self) -> Choice {
        if self.has_own_format {
            Choice::route(WHOLE)
        } else if self.serializes || self.deserializes {
            self.with_serde()
        } else {
            self.without_serde().holding(self.value)
        }
    }

    /// A `From` brings a `TryFrom` with it, which refuses nothing.
    const fn try_from_can_fail(&self) -> bool {
        self.has_try_from && !self.has_from
    }

    /// The refusal, if its only constructor takes another type than the one inside it, and so a
    /// request would get past that.
    const fn unreachable_constructor(&self) -> Option<Verdict> {
        let Some(form) = self.value.form else { return None };
        match form.ty {
            _ if self.has_try_from || self.deserializes => None,
            FieldType::String if self.parses_text => Some(ParsedOrInner),
            FieldType::Int | FieldType::Double if self.checks_a_number => Some(CheckedOrInner),
            _ => None,
        }
    }

    const fn with_serde(&self) -> Choice {
        let value = match self.value.form {
            Some(form) if matches!(self.value.of_inner_value(), PASSES) => form,
            _ if self.is_converted => return Choice::route(INNER).holding(self.value),
            _ => return Choice::refusal(SerdeType),
        };
        if value.is_stand_in {
            return Choice::route(REFUSED);
        }
        // Building a manifest finds an object by asking `Deserialize`, and cannot ask `Serialize`.
        let is_one_scalar =
            value.is_standard && !self.has_markers && (self.deserializes || !self.may_be_an_object);
        let hides_try_from =
            self.try_from_can_fail() && self.deserializes && !self.deserializes_by_try_from;
        if hides_try_from || (!is_one_scalar && self.try_from_can_fail()) {
            Choice::refusal(SerdeOrTryFrom)
        } else if !is_one_scalar {
            Choice::refusal(SerdeOrInner)
        } else if let Some(refusal) = self.unreachable_constructor() {
            Choice::refusal(refusal)
        } else {
            Choice::named(WHOLE, self.converts_as(value.ty), SameWire)
        }
    }

    /// Whether the types that serde converts through are standard scalars, declared as `ty` is.
    const fn converts_as(&self, ty: FieldType) -> bool {
        const fn fits(other: Facts, ty: FieldType) -> bool {
            matches!(other.form, Some(form) if form.is_standard && form.ty as u8 == ty as u8)
        }
        match self.conversions {
            Conversions::Through([source, target]) => fits(source, ty) && fits(target, ty),
            Conversions::None | Conversions::TryFromInner => true,
        }
    }

    const fn without_serde(&self) -> Choice {
        if matches!(self.conversions, Conversions::Through(_)) {
            Choice::refusal(SerdeDerived)
        } else if let Some(refusal) = self.unreachable_constructor() {
            Choice::refusal(refusal)
        } else if self.try_from_can_fail() || matches!(self.conversions, Conversions::TryFromInner)
        {
            Choice::named(TRY_FROM, self.has_try_from, HasTryFrom)
        } else if self.has_from && is_nutype(self.module) {
            // Any other `From` may be a change of unit. nutype's runs the type's sanitizers.
            Choice::route(TRY_FROM)
        } else {
            Choice::route(INNER)
        }
    }
}

/// What is known of an enum of unit variants that names no route.
pub struct Enum {
    pub has_serde: bool,
    /// It has serde's `from`, `try_from` or `into`.
    pub has_conversions: bool,
    /// One of its variants has a `manifest` option.
    pub has_variant_options: bool,
}

impl Enum {
    pub const fn choose(self) -> Choice {
        match self.has_serde {
            true => Choice::named(WHOLE, !self.has_variant_options, SerdeOrNames),
            false => Choice::named(INNER, !self.has_conversions, SerdeDerived),
        }
    }
}
