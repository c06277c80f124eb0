//! CEL's static types, and which of them fit together.

use std::cell::Cell;
use std::fmt;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Type {
    /// Any type; it is checked when the expression runs.
    Dyn,
    Null,
    Bool,
    Int,
    Uint,
    Double,
    String,
    Bytes,
    Timestamp,
    Duration,
    /// The type of a type, such as that of `type(1)`. The name `type` has none inside it.
    #[expect(clippy::enum_variant_names, reason = "CEL calls it `type`")]
    Type(Option<Arc<Self>>),
    /// An optional field's: a scalar, or null.
    Nullable(Arc<Self>),
    List(Arc<Self>),
    Map(Arc<Self>, Arc<Self>),
    /// One that is not yet known, such as that of an empty list's items.
    Variable(usize),
}

impl Type {
    pub(crate) fn list(item: Self) -> Self {
        Self::List(item.into())
    }

    pub(crate) fn map(key: Self, value: Self) -> Self {
        Self::Map(key.into(), value.into())
    }

    pub(crate) fn of_a_type(inner: Self) -> Self {
        Self::Type(Some(inner.into()))
    }

    /// The types that it is made of.
    fn parts(&self) -> impl Iterator<Item = &Self> {
        let parts = match self {
            Self::List(only) | Self::Type(Some(only)) => [Some(only), None],
            Self::Map(key, value) => [Some(key), Some(value)],
            _ => [None, None],
        };
        parts.into_iter().flatten().map(Arc::as_ref)
    }

    fn has_variable(&self) -> bool {
        matches!(self, Self::Variable(_)) || self.parts().any(Self::has_variable)
    }

    /// Its type when it is not null.
    pub(crate) fn present(&self) -> &Self {
        if let Self::Nullable(scalar) = self { scalar } else { self }
    }

    /// Whether it has at most `limit` parts. Each loop can double a type's size.
    pub(crate) fn is_within(&self, limit: &mut usize) -> bool {
        let Some(left) = limit.checked_sub(1) else { return false };
        *limit = left;
        self.parts().all(|part| part.is_within(limit))
    }

    fn says_no_more_than(&self, other: &Self) -> bool {
        match (self.present(), other.present()) {
            (Self::Dyn | Self::Variable(_), _) => true,
            (Self::Type(None), Self::Type(_)) => true,
            (Self::List(a), Self::List(b)) | (Self::Type(Some(a)), Self::Type(Some(b))) => {
                a.says_no_more_than(b)
            }
            (Self::Map(a, b), Self::Map(c, d)) => a.says_no_more_than(c) && b.says_no_more_than(d),
            (a, b) => a == b,
        }
    }

    /// Of two types that fit together, the one that stands for both.
    pub(crate) fn wider<'t>(&'t self, other: &'t Self) -> &'t Self {
        if self.says_no_more_than(other) { self } else { other }
    }

    /// Whether the two differ only in which scalars may be null.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        match (self.present(), other.present()) {
            (Self::List(a), Self::List(b)) | (Self::Type(Some(a)), Self::Type(Some(b))) => {
                a.is_same(b)
            }
            (Self::Map(a, b), Self::Map(c, d)) => a.is_same(c) && b.is_same(d),
            (a, b) => a == b,
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.present() {
            Self::List(item) => write!(f, "list({item})"),
            Self::Map(key, value) => write!(f, "map({key}, {value})"),
            Self::Type(_) => f.write_str("type"),
            Self::Variable(_) => f.write_str("dyn"),
            simple => f.write_str(&format!("{simple:?}").to_lowercase()),
        }
    }
}

/// What is known so far of each type variable.
#[derive(Default)]
pub(crate) struct Variables {
    known: Vec<Option<Type>>,
    /// Each change of the current attempt, with what it replaced.
    changes: Vec<(usize, Option<Type>)>,
    steps: Cell<usize>,
}

impl Variables {
    /// Variables can stand for types made of other variables, which multiplies their size.
    const MAX_STEPS: usize = 200_000;

    pub(crate) fn steps(&self) -> usize {
        self.steps.get()
    }

    /// Once this is true, no answer of the other methods can be trusted.
    pub(crate) fn is_exhausted(&self) -> bool {
        self.steps.get() > Self::MAX_STEPS
    }

    fn may_step(&self) -> bool {
        self.steps.update(|steps| steps + 1);
        !self.is_exhausted()
    }

    pub(crate) fn fresh(&mut self) -> Type {
        self.known.push(None);
        Type::Variable(self.known.len() - 1)
    }

    /// `ty`, with each variable that is known replaced.
    pub(crate) fn resolve(&self, ty: &Type) -> Type {
        match ty {
            _ if !self.may_step() => Type::Dyn,
            Type::Variable(number) => match &self.known[*number] {
                Some(known) => self.resolve(known),
                None => ty.clone(),
            },
            Type::List(item) => Type::list(self.resolve(item)),
            Type::Type(Some(inner)) => Type::of_a_type(self.resolve(inner)),
            Type::Map(key, value) => Type::map(self.resolve(key), self.resolve(value)),
            _ => ty.clone(),
        }
    }

    /// Whether each of `given` fits the type in its place in `wanted`. If one does not, nothing is
    /// learned from the others.
    pub(crate) fn all_fit(&mut self, given: &[Type], wanted: &[Type]) -> bool {
        let is_fit =
            given.len() == wanted.len() && given.iter().zip(wanted).all(|(a, b)| self.fits(a, b));
        while let Some((number, before)) = self.changes.pop() {
            if !is_fit {
                self.known[number] = before;
            }
        }
        is_fit
    }

    fn fits(&mut self, given: &Type, wanted: &Type) -> bool {
        if !self.may_step() {
            return true;
        }
        if let Type::Variable(number) = *wanted {
            let was_known = self.known[number].is_some();
            let is_fit = self.settle(number, given);
            if is_fit || was_known {
                return is_fit;
            }
        }
        match (given, wanted) {
            (Type::Variable(number), _) => self.settle(*number, wanted),
            (Type::Dyn, _) | (_, Type::Dyn) => true,
            (Type::Null, other) | (other, Type::Null) => {
                // Times are messages in Go, and a message may be null.
                matches!(other, Type::Null | Type::Nullable(_) | Type::Timestamp | Type::Duration)
            }
            (Type::Type(_), Type::Type(None)) => true,
            (Type::Type(Some(a)), Type::Type(Some(b))) => {
                !(a.has_variable() || b.has_variable()) || self.fits(a, b)
            }
            (Type::List(a), Type::List(b)) => self.fits(a, b),
            (Type::Map(a, b), Type::Map(c, d)) => self.fits(a, c) && self.fits(b, d),
            _ => given.present() == wanted.present(),
        }
    }

    /// Binds the variable to `ty`, or to the more general of the two types if it is already bound.
    /// It returns false if they conflict.
    fn settle(&mut self, number: usize, ty: &Type) -> bool {
        let before = self.known[number].clone();
        let after = match &before {
            _ if *ty == Type::Variable(number) => return true,
            Some(known) if ty.is_same(known) => return true,
            Some(known) if self.fits(ty, known) => ty.wider(known),
            Some(_) => return false,
            None => ty,
        };
        if self.mentions(after, number) {
            return before.is_some();
        }
        let replaced = self.known[number].replace(after.clone());
        self.changes.push((number, replaced));
        true
    }

    fn mentions(&self, ty: &Type, number: usize) -> bool {
        match ty {
            _ if !self.may_step() => true,
            Type::Variable(other) if *other == number => true,
            Type::Variable(other) => {
                self.known[*other].as_ref().is_some_and(|known| self.mentions(known, number))
            }
            _ => ty.parts().any(|part| self.mentions(part, number)),
        }
    }
}
