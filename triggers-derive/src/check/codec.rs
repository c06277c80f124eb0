//! `custom_codec`: serde options that put other bytes on the wire than the type declares.

use crate::model::{Direction, Options};
use crate::refusal::Refusal;

/// `as` and its two halves are the options of `#[serde_as(..)]`.
const FIELD_READERS: &[&str] = &["with", "deserialize_with", "as", "deserialize_as"];
const FIELD_WRITERS: &[&str] = &["with", "serialize_with", "as", "serialize_as", "getter"];

/// A struct's `tag` is only written: serde does not look for it when it reads.
const RECORD_READERS: &[&str] = &["from", "try_from", "remote", "transparent"];
const RECORD_WRITERS: &[&str] = &["into", "remote", "transparent", "tag"];

/// With any of these, serde does not write a unit variant or a newtype as the scalar that it holds.
const SCALAR_CODECS: &[&str] =
    &["remote", "tag", "untagged", "with", "serialize_with", "deserialize_with"];

// Such an option may validate, so no advice here is simply to remove it.

pub fn on_field(options: &Options, directions: &[Direction]) -> Option<Refusal> {
    if !options.conversion.is_none() {
        return None;
    }
    let fix = "move its conversion and its checks into an adapter, and name that in \
        `#[manifest(via = ..)]`; if it only sends a string through `Display` and `FromStr`, add \
        `#[manifest(display)]`";
    directions.iter().find_map(|it| refuse(options, it.pick(FIELD_READERS, FIELD_WRITERS), fix))
}

pub fn on_record(options: &Options, directions: &[Direction]) -> Option<Refusal> {
    let fix =
        "move this derive to a plain struct with the wire's fields, and convert in the handler";
    directions.iter().find_map(|it| refuse(options, it.pick(RECORD_READERS, RECORD_WRITERS), fix))
}

const NAME_SERDE: &str = "to travel through its serde impls, give the type \
    `#[manifest(serde = \"string\")]`, or \"int\", \"double\" or \"bool\"; if it has none, write \
    the conversion as an `impl CustomScalar`";

/// `options` are those of a newtype, an enum or a variant.
pub fn on_scalar(options: &Options) -> Option<Refusal> {
    refuse(options, SCALAR_CODECS, NAME_SERDE)
}

/// An enum that travels by its names or its discriminants would not run serde's conversions.
pub fn conversion_on_enum(options: &Options, declared: &str) -> Option<Refusal> {
    let fix = format!("in place of `type`, write `serde = \"{declared}\"`, which runs it");
    refuse(options, &["from", "try_from", "into"], &fix)
}

pub fn on_inner_value(options: &Options) -> Option<Refusal> {
    let skips = ["skip", "skip_serializing", "skip_deserializing"];
    refuse(options, &[FIELD_READERS, FIELD_WRITERS, &skips].concat(), NAME_SERDE)
}

fn refuse(options: &Options, names: &[&str], fix: &str) -> Option<Refusal> {
    let (name, place) = options.find(names)?;
    let option =
        if name.ends_with("as") { "`serde_as`".to_owned() } else { format!("serde's `{name}`") };
    let problem = format!(
        "{} uses {option}, which could put a value on the wire that disagrees with its declared \
         type",
        options.subject
    );
    Some(Refusal::new("custom_codec", place, problem, fix))
}
