//! The refusals that depend on a field's type, raised as panics in a `const _`.
//!
//! Each function is `#[track_caller]`, which makes rustc report the panic at the generated call,
//! whose span is the author's type, and leave this file out of the error.
//!
//! `field` is the subject of a sentence, such as "param `id`".

use crate::field::FieldType;
use crate::lookup::{LookupParams, LookupResult};
use crate::scalar::Codec;
use crate::wire::Shape;

const GENERAL_FIX: &str = "for a newtype or a unit enum of your own, add `#[derive(LookupScalar)]` \
    to it; for a type with `Display` and `FromStr`, add `#[manifest(display)]` to the field; for a \
    nested struct, declare each of its values as a field";

const DISPLAY_FIX: &str = "or remove `#[manifest(display)]`";

/// Judges param `index`. An empty `fix` is the general one.
#[track_caller]
pub const fn judge_param<P: LookupParams>(index: usize, field: &str, fix: &str) {
    let shape = &P::__COLUMNS[index].shape;
    if !is_scalar(shape, field, fix) {
        return;
    }
    if shape.fill.is_none() {
        if shape.send.is_some() {
            fail(&[
                "[wrong_direction] ",
                field,
                " has a type that can be sent but not received, so no request could fill it\n\
                help: use `String` in place of `&'static str`; for a `display` newtype, implement `FromStr` for the type inside",
            ]);
        }
        fail(&[
            "[wrong_direction] ",
            field,
            " is `display`, but its type has no `FromStr`, so no request could fill it\n\
            help: implement `FromStr` for the type, ",
            DISPLAY_FIX,
        ]);
    }
    if shape.optional {
        fail(&[
            "[optional_param] ",
            field,
            " is an `Option`, but every param is required: a lookup answered \
            from a missing value is a wrong answer that looks right\n\
            help: use the type inside the `Option`; if the value is not always known, register a second lookup without it",
        ]);
    }
}

/// Judges result field `index`, as [`judge_param`] does a param.
#[track_caller]
pub const fn judge_result<R: LookupResult>(index: usize, field: &str, fix: &str) {
    let shape = &R::__COLUMNS[index].shape;
    if !is_scalar(shape, field, fix) {
        return;
    }
    if shape.send.is_none() {
        if shape.fill.is_some() {
            fail(&[
                "[wrong_direction] ",
                field,
                " has a type that can be received but not sent, so no reply could carry it\n\
                help: implement `Display` for the type inside the `display` newtype",
            ]);
        }
        fail(&[
            "[wrong_direction] ",
            field,
            " is `display`, but its type has no `Display`, so no reply could carry it\n\
            help: implement `Display` for the type, ",
            DISPLAY_FIX,
        ]);
    }
}

/// Judges the type inside a `LookupScalar` newtype.
#[track_caller]
pub const fn judge_newtype<T>(codec: Codec<T>, field: &str, fix: &str) {
    let travels = codec.travels();
    if is_scalar(&Shape::of(codec), field, fix) && !travels {
        fail(&[
            "[wrong_direction] ",
            field,
            " is `display`, but its type has neither `Display` nor `FromStr`, so it cannot travel\n\
            help: implement `Display` to send it and `FromStr` to receive it, ",
            DISPLAY_FIX,
        ]);
    }
}

/// Judges `#[manifest(type = "..")]` on a field whose type has passed.
#[track_caller]
pub const fn judge_override(shape: &Shape, declared: FieldType, field: &str) {
    if let Some(sent_as) = shape.declared
        && !sent_as.travels_as(declared)
    {
        let or = match declared {
            FieldType::String => ", or write `#[manifest(display)]` to send the value as a string",
            _ => ", or change the field's type; only `int` and `double` interchange",
        };
        fail(&[
            "[type_override_mismatch] ",
            field,
            " is declared `",
            declared.name(),
            "` but travels as `",
            sent_as.name(),
            "`, so the wire would disagree with the manifest\nhelp: remove the override",
            or,
        ]);
    }
}

/// Raises a refusal whose text the derive wrote.
#[track_caller]
pub const fn refuse(message: &str) {
    panic!("{}", message);
}

#[track_caller]
const fn is_scalar(shape: &Shape, field: &str, fix: &str) -> bool {
    if shape.declared.is_none() && !shape.excused {
        fail(&[
            "[not_flat_scalar] ",
            field,
            " is not a flat scalar: a lookup carries only `int`, `bool`, `string` and `double`\nhelp: ",
            if fix.is_empty() { GENERAL_FIX } else { fix },
        ]);
    }
    !shape.excused
}

/// Panics with `parts` joined, since a const panic cannot format.
#[track_caller]
const fn fail(parts: &[&str]) {
    let mut buffer = [0; 4096];
    let (mut length, mut index) = (0, 0);
    while index < parts.len() && length + parts[index].len() <= buffer.len() {
        let part = parts[index].as_bytes();
        buffer.split_at_mut(length).1.split_at_mut(part.len()).0.copy_from_slice(part);
        length += part.len();
        index += 1;
    }
    match str::from_utf8(buffer.split_at(length).0) {
        Ok(message) => refuse(message),
        Err(_) => unreachable!(),
    }
}
