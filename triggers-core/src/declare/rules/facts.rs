//! What a probe finds out about a field's type, for the role that the field has.

use super::refusals::*;
use super::verdict::{
    BOTH_WAYS, BOTH_WAYS_IF_SOME, PASSES, RECEIVED, REPLIED, REPLIED_IF_SOME, Verdict,
};
use crate::declare::field_type::FieldType;
use crate::declare::scalar::erased::{BothWays, Received, Replied};
use crate::declare::wire::Form;

/// What a field is for: the directions in which it travels, and the verdicts that go with them.
pub trait Role {
    type Directions;

    const IF_REQUIRED: Verdict;
    const IF_OPTION: Verdict;
    /// The verdict on a type that lacks one of those directions.
    const IF_STUCK: Verdict;
}

macro_rules! roles {
    ($($role:ident: $directions:ident, $required:ident, $option:ident, $stuck:ident;)*) => {$(
        pub struct $role;

        impl Role for $role {
            type Directions = $directions;

            const IF_REQUIRED: Verdict = $required;
            const IF_OPTION: Verdict = $option;
            const IF_STUCK: Verdict = $stuck;
        }
    )*};
}

roles! {
    Param: Received, RECEIVED, Required, Receivable;
    CallableParam: BothWays, BOTH_WAYS, Required, Callable;
    ResultField: Replied, REPLIED, REPLIED_IF_SOME, Sendable;
    CallableResultField: BothWays, BOTH_WAYS, BOTH_WAYS_IF_SOME, Callable;
}

/// What is known of a field's type.
#[derive(Clone, Copy)]
pub struct Facts {
    pub verdict: Verdict,
    /// It has a form if it can travel as its role needs.
    pub(super) form: Option<&'static Form>,
    is_option: bool,
}

impl Facts {
    /// The probe has nothing to say.
    pub(super) const NONE: Self = Self::refused(PASSES);

    pub const fn refused(verdict: Verdict) -> Self {
        Self { verdict, form: None, is_option: false }
    }

    /// A type that travels as the role `W` needs.
    pub(super) const fn found<W: Role>(form: &'static Form, is_option: bool) -> Self {
        let verdict = match if is_option { W::IF_OPTION } else { W::IF_REQUIRED } {
            RECEIVED | BOTH_WAYS | BOTH_WAYS_IF_SOME if form.skips_validation => Validated,
            BOTH_WAYS | BOTH_WAYS_IF_SOME if form.has_split_names => OneName,
            verdict => verdict,
        };
        Self { verdict, form: Some(form), is_option }
    }

    /// These facts, or the `next` probe's if this one had nothing to say.
    const fn or(self, next: Self) -> Self {
        if self.verdict == PASSES { next } else { self }
    }

    /// Gives a refusal the advice that fits how the type is written.
    pub const fn advising(self, refusal: Verdict) -> Self {
        if self.verdict == PASSES || self.form.is_some() { self } else { Self::refused(refusal) }
    }

    /// These facts about one direction, or those about the `other` if the type lacks this one.
    pub const fn or_else(self, other: Self) -> Self {
        if self.form.is_some() { self } else { other }
    }

    /// The verdict on the value inside a newtype, which may travel in one direction only.
    pub(super) const fn of_inner_value(self) -> Verdict {
        match self.verdict {
            _ if self.is_option => NotAnOption,
            _ if self.form.is_some() => PASSES,
            refusal if refusal == Sendable => Travels,
            refusal => refusal,
        }
    }

    // The questions below are for a field's options. Each is false of a type that is refused
    // already, so that one mistake is one error.

    const fn real_form(self) -> Option<&'static Form> {
        match self.form {
            Some(form) if !form.is_stand_in => Some(form),
            _ => None,
        }
    }

    pub const fn is_optional(self) -> bool {
        self.real_form().is_some() && self.is_option
    }

    pub const fn is_required(self) -> bool {
        self.real_form().is_some() && !self.is_option
    }

    pub const fn cannot_travel_as(self, ty: FieldType) -> bool {
        matches!(self.real_form(), Some(form) if !form.ty.travels_as(ty))
    }
}

// These two are functions, which rustc checks sooner than a chain of methods.

/// The facts of a type with no option.
pub const fn of_plain(not_flat: Facts, own: Facts) -> Facts {
    not_flat.or(own)
}

/// The facts of a type with `display`, `serde` or `via`.
pub const fn of_converted(unfit: Facts, inside: Facts, whole: Facts) -> Facts {
    unfit.or(inside).or(whole)
}

pub const fn refuse_if(is_broken: bool, refusal: Verdict) -> Verdict {
    if is_broken { refusal } else { PASSES }
}
