//! How generated code puts a field's shape together, and what its rules ask of one.

use crate::field_type::FieldType;
use crate::scalar::Codec;
use crate::wire::{Expected, Kind, Shape};

impl Shape {
    pub(super) const NOT_FLAT: Self = Self::of(Codec::<()>::NOT_FLAT);

    /// What `codec` says, without its functions.
    pub(super) const fn of<T>(codec: Codec<T>) -> Self {
        let Codec { kind, sent_as, expected, hides_checks, is_builtin, .. } = codec;
        let (fill, send) = (None, None);
        Self {
            kind,
            declared: sent_as,
            required: true,
            expected,
            hides_checks,
            is_builtin,
            fill,
            send,
        }
    }

    /// A shape for compile-time checks only. Its functions are placeholders that show whether
    /// `codec` can read and write, so it must never be used for a field.
    pub const fn to_judge<T>(codec: Codec<T>) -> Self {
        let marks = super::Plain::<bool>::SHAPE;
        Self {
            fill: if codec.read.is_some() { marks.fill } else { None },
            send: if codec.write.is_some() { marks.send } else { None },
            ..Self::of(codec)
        }
    }

    /// Joins the halves of a field that has `display` or `via`. Each pair is what was found for the
    /// type inside an `Option`, and for the type as a whole.
    pub const fn from_halves(readers: [Option<Self>; 2], writers: [Option<Self>; 2]) -> Self {
        match (readers, writers) {
            ([Some(reader), _], [Some(writer), _]) => Self { send: writer.send, ..reader },
            ([Some(half), _], _) | (_, [Some(half), _]) => half,
            ([_, Some(reader)], [_, Some(writer)]) => Self { send: writer.send, ..reader },
            ([_, Some(half)], _) | (_, [_, Some(half)]) => half,
            _ => Self::of(Codec::<()>::empty(FieldType::String)),
        }
    }

    /// Refuses an `Option` inside an `Option`.
    pub const fn unless_nested(self, is_nested: bool) -> Self {
        if is_nested { Self::NOT_FLAT } else { self }
    }

    /// Refuses a `display` field if its type is a time.
    pub const fn unless_time(self, is_time: bool) -> Self {
        if is_time { Self { kind: Kind::DisplayedTime, ..Self::NOT_FLAT } } else { self }
    }

    /// Has a refused request's error name `ty`, whose own code judges the value.
    pub const fn judged_by(self, ty: &'static str) -> Self {
        Self { expected: Expected { judged_by: Some(ty), ..self.expected }, ..self }
    }

    /// Applies `#[manifest(type = "..")]`.
    pub const fn declared_as(self, declared: FieldType) -> Self {
        Self { declared, ..self }
    }

    /// The last check of a field whose type may be an alias of a generic newtype. Asking a rule of
    /// every such field would double the time that it takes to compile.
    #[track_caller]
    pub const fn unless_hiding(&self, hides_an_impl: bool) -> &Self {
        assert!(
            !hides_an_impl,
            "[validation_bypassed] a field's type is an alias of a generic newtype whose derive \
             cannot reach its impls; give that struct the same bounds as they have"
        );
        self
    }

    // Each question below is false of a type that an earlier one refuses, so that one mistake is
    // one error.

    pub const fn is_not_flat(&self) -> bool {
        matches!(self.kind, Kind::NotFlat)
    }

    pub const fn is_displayed_time(&self) -> bool {
        matches!(self.kind, Kind::DisplayedTime)
    }

    pub const fn cannot_be_received(&self) -> bool {
        matches!(self.kind, Kind::Scalar) && self.fill.is_none()
    }

    pub const fn cannot_be_sent(&self) -> bool {
        matches!(self.kind, Kind::Scalar) && self.send.is_none()
    }

    pub const fn cannot_travel(&self) -> bool {
        self.cannot_be_received() && self.cannot_be_sent()
    }

    pub const fn travels(&self) -> bool {
        self.fill.is_some() || self.send.is_some()
    }

    pub const fn hides_checks(&self) -> bool {
        self.fill.is_some() && self.hides_checks
    }

    pub const fn is_optional(&self) -> bool {
        self.travels() && !self.required
    }

    pub const fn is_required(&self) -> bool {
        self.travels() && self.required
    }

    pub const fn cannot_travel_as(&self, ty: FieldType) -> bool {
        self.travels() && !self.declared.travels_as(ty)
    }

    /// Whether serde's conversion, whose shape is `other`, could not stand in for this one.
    pub const fn disagrees_with(&self, other: &Self) -> bool {
        self.travels() && (!other.travels() || other.cannot_travel_as(self.declared))
    }
}
