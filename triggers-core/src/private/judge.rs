//! The refusals that depend on a field's type, raised as panics in a `const _`.
//!
//! Each function is `#[track_caller]`, which makes rustc report the panic at the generated call,
//! whose span is the author's type, and leave this file out of the error.

use crate::field::FieldType;
use crate::lookup::{LookupParams, LookupResult};
use crate::scalar::Codec;
use crate::wire::Shape;

const GENERAL_FIX: &str = "for a newtype or a unit enum of your own, add `#[derive(LookupScalar)]` \
    to it; for a type with `Display` and `FromStr`, add `#[manifest(display)]` to the field; for a \
    nested struct, declare each of its values as a field";

const DISPLAY_FIX: &str = "or remove `#[manifest(display)]`";

/// How a message names the culprit: a noun, such as "field", and an identifier.
type Subject<'a> = [&'a str; 2];

/// Judges param `index`, whose wire name is its Rust name. Nearly every field is of this kind, and
/// each string argument would add a tenth to the time that rustc spends on it.
#[track_caller]
pub const fn judge_param<P: LookupParams>(index: usize) {
    if !P::__COLUMNS[index].shape.passes_as_param {
        explain_param::<P>(index, P::__COLUMNS[index].name, "");
    }
}

/// Judges result field `index`, as [`judge_param`] does a param.
#[track_caller]
pub const fn judge_result<R: LookupResult>(index: usize) {
    if !R::__COLUMNS[index].shape.passes_as_result {
        explain_result::<R>(index, R::__COLUMNS[index].name, "");
    }
}

/// Judges param `index` under its Rust `name`. An empty `fix` is the general one.
#[track_caller]
pub const fn explain_param<P: LookupParams>(index: usize, name: &str, fix: &str) {
    let (shape, field) = (&P::__COLUMNS[index].shape, ["field", name]);
    if shape.passes_as_param {
        return;
    }
    require_scalar(shape, field, fix);
    if shape.fill.is_none() {
        if shape.send.is_some() {
            fail(
                "[wrong_direction]",
                field,
                &[" has a type that can be sent but not received, so no request could fill it\n\
                help: use `String` in place of `&'static str`; for a `display` newtype, implement `FromStr` for the type inside"],
            );
        }
        fail(
            "[wrong_direction]",
            field,
            &[
                " is `display`, but its type has no `FromStr`, so no request could fill it\n\
            help: implement `FromStr` for the type, ",
                DISPLAY_FIX,
            ],
        );
    }
    if !shape.required {
        fail(
            "[optional_param]",
            field,
            &[" is an `Option`, but every param is required: a lookup answered \
            from a missing value is a wrong answer that looks right\n\
            help: use the type inside the `Option`; if the value is not always known, register a second lookup without it"],
        );
    }
}

/// Judges result field `index`, as [`explain_param`] does a param.
#[track_caller]
pub const fn explain_result<R: LookupResult>(index: usize, name: &str, fix: &str) {
    let (shape, field) = (&R::__COLUMNS[index].shape, ["field", name]);
    if shape.passes_as_result {
        return;
    }
    require_scalar(shape, field, fix);
    if shape.send.is_none() {
        if shape.fill.is_some() {
            fail(
                "[wrong_direction]",
                field,
                &[" has a type that can be received but not sent, so no reply could carry it\n\
                help: implement `Display` for the type inside the `display` newtype"],
            );
        }
        fail(
            "[wrong_direction]",
            field,
            &[
                " is `display`, but its type has no `Display`, so no reply could carry it\n\
            help: implement `Display` for the type, ",
                DISPLAY_FIX,
            ],
        );
    }
}

/// Judges the type inside a `LookupScalar` newtype.
#[track_caller]
pub const fn judge_newtype<T>(codec: Codec<T>, name: &str, fix: &str) {
    let field = ["the value in", name];
    if !codec.excused && !codec.travels() {
        require_scalar(&Shape::of(codec), field, fix);
        fail(
            "[wrong_direction]",
            field,
            &[
                " is `display`, but its type has neither `Display` nor `FromStr`, so it cannot travel\n\
            help: implement `Display` to send it and `FromStr` to receive it, ",
                DISPLAY_FIX,
            ],
        );
    }
}

/// Judges `#[manifest(type = "..")]` on a field whose type has passed.
#[track_caller]
pub const fn judge_override(shape: &Shape, declared: FieldType, name: &str) {
    let (sent_as, field) = (shape.declared, ["field", name]);
    if shape.is_scalar && !sent_as.travels_as(declared) {
        let or = match declared {
            FieldType::String => ", or write `#[manifest(display)]` to send the value as a string",
            _ => ", or change the field's type; only `int` and `double` interchange",
        };
        fail(
            "[type_override_mismatch]",
            field,
            &[
                " is declared `",
                declared.name(),
                "` but travels as `",
                sent_as.name(),
                "`, so the wire would disagree with the manifest\nhelp: remove the override",
                or,
            ],
        );
    }
}

/// Raises a refusal whose text the derive wrote.
#[track_caller]
pub const fn refuse(message: &str) {
    panic!("{}", message);
}

#[track_caller]
const fn require_scalar(shape: &Shape, field: Subject, fix: &str) {
    if !shape.is_scalar {
        fail(
            "[not_flat_scalar]",
            field,
            &[
                " is not a flat scalar: a lookup carries only `int`, `bool`, `string` and `double`\nhelp: ",
                if fix.is_empty() { GENERAL_FIX } else { fix },
            ],
        );
    }
}

/// Panics with its arguments joined, since a const panic cannot format.
#[track_caller]
const fn fail(code: &str, [noun, name]: Subject, rest: &[&str]) {
    let mut buffer = [0; 4096];
    let length = append(&mut buffer, 0, &[code, " ", noun, " `", name, "`"]);
    let length = append(&mut buffer, length, rest);
    match str::from_utf8(buffer.split_at(length).0) {
        Ok(message) => refuse(message),
        Err(_) => unreachable!(),
    }
}

const fn append(buffer: &mut [u8], mut length: usize, mut parts: &[&str]) -> usize {
    while let [part, rest @ ..] = parts
        && length + part.len() <= buffer.len()
    {
        buffer.split_at_mut(length).1.split_at_mut(part.len()).0.copy_from_slice(part.as_bytes());
        length += part.len();
        parts = rest;
    }
    length
}
