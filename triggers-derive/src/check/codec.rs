//! `custom_codec`: serde options that put other bytes on the wire than the type declares.

use crate::model::{Direction, Options};
use crate::refusal::Refusal;

/// `as` and its two halves are the options of `#[serde_as(..)]`.
const FIELD_READERS: &[&str] = &["with", "deserialize_with", "as", "deserialize_as"];
const FIELD_WRITERS: &[&str] = &["with", "serialize_with", "as", "serialize_as", "getter"];

/// A struct's `tag` is only written: serde does not look for it when it reads.
const RECORD_READERS: &[&str] = &["from", "try_from", "remote", "transparent"];
const RECORD_WRITERS: &[&str] = &["into", "remote", "transparent", "tag"];

const SCALAR_CODECS: &[&str] = &[
    "from",
    "try_from",
    "into",
    "remote",
    "tag",
    "untagged",
    "with",
    "serialize_with",
    "deserialize_with",
];

pub fn on_field(options: &Options, directions: &[Direction]) -> Option<Refusal> {
    if options.display {
        return None;
    }
    let fix = "to send it as a string, add `#[manifest(display)]`; for another form, use a type that implements `CustomScalar`";
    directions
        .iter()
        .find_map(|direction| refuse(options, direction.pick(FIELD_READERS, FIELD_WRITERS), fix))
}

pub fn on_record(options: &Options, direction: Direction) -> Option<Refusal> {
    let fix = "remove the option, or give the lookup a plain struct of its own and convert in the handler";
    refuse(options, direction.pick(RECORD_READERS, RECORD_WRITERS), fix)
}

pub fn on_scalar(options: &Options) -> Option<Refusal> {
    refuse(
        options,
        SCALAR_CODECS,
        "remove the option, or write the conversion as an `impl CustomScalar` in place of this derive",
    )
}

fn refuse(options: &Options, names: &[&str], fix: &str) -> Option<Refusal> {
    let (name, place) = options.find(names)?;
    let option =
        if name.ends_with("as") { "`serde_as`".to_owned() } else { format!("serde's `{name}`") };
    let problem = format!(
        "{} uses {option}, which could put a value on the wire that disagrees with its declared type",
        options.subject
    );
    Some(Refusal::new("custom_codec", place, problem, fix))
}
