//! `custom_codec`: serde options that put other bytes on the wire than the type declares.

use crate::model::{Direction, Options};
use crate::refusal::Refusal;

/// `as` and its two halves are the options of `#[serde_as(..)]`.
const FIELD_READERS: &[&str] = &["with", "deserialize_with", "as", "deserialize_as"];
const FIELD_WRITERS: &[&str] = &["with", "serialize_with", "as", "serialize_as", "getter"];

/// A struct's `tag` is only written: serde does not look for it when it reads.
const RECORD_READERS: &[&str] = &["from", "try_from", "remote", "transparent"];
const RECORD_WRITERS: &[&str] = &["into", "remote", "transparent", "tag"];

/// A newtype honours serde's conversions, and an enum cannot.
const CONVERSIONS: &[&str] = &["from", "try_from", "into"];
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
    directions
        .iter()
        .find_map(|direction| refuse(options, direction.pick(FIELD_READERS, FIELD_WRITERS), fix))
}

pub fn on_record(options: &Options, direction: Direction) -> Option<Refusal> {
    let fix =
        "move this derive to a plain struct with the wire's fields, and convert in the handler";
    refuse(options, direction.pick(RECORD_READERS, RECORD_WRITERS), fix)
}

const BY_HAND: &str = "in place of this derive, write the conversion as an `impl CustomScalar`";

pub fn on_newtype(options: &Options) -> Option<Refusal> {
    refuse(options, SCALAR_CODECS, BY_HAND)
}

/// `options` are those of an enum, or of one of its variants.
pub fn on_enum(options: &Options) -> Option<Refusal> {
    refuse(options, CONVERSIONS, BY_HAND).or_else(|| refuse(options, SCALAR_CODECS, BY_HAND))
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
