//! An author's item, with its `manifest` and `serde` options read.

use proc_macro2::TokenStream;
use serde_derive_internals::attr as serde;
use syn::{Generics, Ident, Member, Path, Type};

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

/// The contract's four types. Each is named as its `FieldType` variant is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WireType {
    Int,
    Bool,
    String,
    Double,
}

/// How a type gets to and from the wire.
#[derive(Default)]
pub enum Conversion {
    /// It is a scalar itself.
    #[default]
    None,
    Display,
    Via(Path),
    Serde(WireType),
}

impl Conversion {
    pub fn is_none(&self) -> bool {
        matches!(self, Self::None)
    }

    pub fn is_display(&self) -> bool {
        matches!(self, Self::Display)
    }
}

/// How a newtype is built from the value inside it.
#[derive(Clone, Copy, PartialEq)]
pub enum Build {
    Inner,
    TryFrom,
}

/// The options written on one item, field or variant.
#[derive(Default)]
pub struct Options {
    /// How messages name the owner, such as "field `id`".
    pub subject: String,
    /// The first option that could not be read.
    pub malformed: Option<Refusal>,
    /// Each `manifest` option that has been read, by name.
    pub written: Vec<(&'static str, Place)>,

    pub rename: Option<(String, Place)>,
    pub skip: bool,
    pub conversion: Conversion,
    pub build: Option<Build>,
    pub any_case: bool,
    pub callable: bool,
    pub required: Option<Place>,
    pub declared: Option<(WireType, Place)>,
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

    /// Where one of serde's conversions is written.
    pub fn serde_conversion(&self) -> Option<Place> {
        self.find(&["from", "try_from", "into"]).map(|(_, place)| place)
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
    pub generics: &'a Generics,
    pub options: Options,
    pub serde: serde::Container,
    /// Where an enum has an integer `repr`, or its first explicit discriminant.
    pub numbered_at: Option<Place>,
    /// Something in it is deprecated, or it allows what is.
    pub allows_deprecated: bool,
}

pub struct Field<'a> {
    /// `None` in a tuple struct.
    pub ident: Option<&'a Ident>,
    pub member: Member,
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
    /// Where its fields are, if it has any.
    pub data_at: Option<Place>,
    /// Its discriminant, as an expression of type `i128`.
    pub discriminant: TokenStream,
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

/// A struct that holds one value, and any number of `PhantomData` markers.
pub struct Newtype<'a> {
    pub fields: Vec<Field<'a>>,
    /// Which of the fields is the value.
    pub position: usize,
}

impl<'a> Newtype<'a> {
    pub fn value(&self) -> &Field<'a> {
        &self.fields[self.position]
    }
}

pub enum Body<'a> {
    Record(Direction, Vec<Field<'a>>),
    Newtype(Newtype<'a>),
    Enum(Vec<Variant<'a>>),
    /// A struct that holds no value, or several. This is where they are.
    OtherStruct(Place),
}
