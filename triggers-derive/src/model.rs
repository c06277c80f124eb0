//! An author's item, with its `manifest` and `serde` options read.

use serde_derive_internals::attr as serde;
use syn::{Ident, Path, Type};

use crate::refusal::{Place, Refusal};

#[derive(Clone, Copy, PartialEq)]
pub enum Derive {
    Record(Direction),
    Scalar,
}

impl Derive {
    pub fn name(self) -> &'static str {
        match self {
            Self::Record(Direction::Params) => "LookupParams",
            Self::Record(Direction::Result) => "LookupResult",
            Self::Scalar => "LookupScalar",
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Params,
    Result,
}

impl Direction {
    /// Chooses between serde's two spellings of one thing.
    pub fn pick<T>(self, deserialize: T, serialize: T) -> T {
        match self {
            Self::Params => deserialize,
            Self::Result => serialize,
        }
    }
}

/// The options written on one item, field or variant.
#[derive(Default)]
pub struct Options {
    /// How messages name the owner, such as "field `id`".
    pub subject: String,
    /// The first option that could not be read.
    pub malformed: Option<Refusal>,

    pub rename: Option<(String, Place)>,
    pub skip: bool,
    pub display: bool,
    pub required: Option<Place>,
    /// The name of a `FieldType` variant.
    pub declared: Option<(&'static str, Place)>,
    pub krate: Option<Path>,

    /// serde's options by name. serde's own parser says what they mean, but not where they are.
    pub serde: Vec<(String, Place)>,
}

impl Options {
    /// The first of these serde options that is written here.
    pub fn find(&self, names: &[&str]) -> Option<(&str, Place)> {
        let found = self.serde.iter().find(|(name, _)| names.contains(&name.as_str()));
        found.map(|(name, place)| (name.as_str(), *place))
    }

    pub fn place(&self, name: &str) -> Option<Place> {
        self.find(&[name]).map(|(_, place)| place)
    }

    pub fn is_skipped(&self, direction: Direction) -> bool {
        self.skip
            || self
                .find(&["skip", direction.pick("skip_deserializing", "skip_serializing")])
                .is_some()
    }
}

pub struct Container<'a> {
    pub ident: &'a Ident,
    pub options: Options,
    pub serde: serde::Container,
}

pub struct Field<'a> {
    /// `None` in a newtype.
    pub ident: Option<&'a Ident>,
    pub ty: &'a Type,
    pub options: Options,
    pub serde: serde::Field,
}

impl Field<'_> {
    pub fn wire_name(&self, direction: Direction) -> &str {
        wire_name(&self.options, self.serde.name(), direction)
    }

    /// Where the wire name is written, or the field's own name.
    pub fn name_place(&self) -> Place {
        self.rename_place().unwrap_or_else(|| Place::of(&self.ident))
    }

    pub fn rename_place(&self) -> Option<Place> {
        self.options
            .rename
            .as_ref()
            .map(|(_, place)| *place)
            .or_else(|| self.options.place("rename"))
    }
}

pub struct Variant<'a> {
    pub ident: &'a Ident,
    pub options: Options,
    pub serde: serde::Variant,
}

impl Variant<'_> {
    /// Its values on the wire, the main one first.
    pub fn wire_names(&self, direction: Direction) -> Vec<&str> {
        if self.options.is_skipped(direction) {
            return Vec::new();
        }
        let main = wire_name(&self.options, self.serde.name(), direction);
        let mut names = vec![main];
        if direction == Direction::Params && self.options.rename.is_none() {
            names.extend(
                self.serde
                    .aliases()
                    .iter()
                    .map(|alias| alias.value.as_str())
                    .filter(|&alias| alias != main),
            );
        }
        names
    }
}

fn wire_name<'a>(
    options: &'a Options,
    serde: &'a serde_derive_internals::name::MultiName,
    direction: Direction,
) -> &'a str {
    match &options.rename {
        Some((name, _)) => name,
        None => &direction.pick(serde.deserialize_name(), serde.serialize_name()).value,
    }
}

pub enum Body<'a> {
    Record(Direction, Vec<Field<'a>>),
    Newtype(Box<Field<'a>>),
    Enum(Vec<Variant<'a>>),
}
