//! An author's items may be named like anything that generated code mentions.

#![allow(dead_code, non_camel_case_types, non_upper_case_globals, unused_macros)]

struct Option;
struct Some;
struct None;
struct Result;
struct Ok;
struct Err;
struct Vec;
struct String;
struct Default;
struct u8;
struct usize;
struct str;
struct bool;
struct i128;
struct PhantomData;
struct TryFrom;
struct Text;
struct Codec;
struct Empty;
struct InputField;
struct FieldType;
struct Arc;
struct Future;
struct Send;
struct Client;
struct Lookup;
struct Service;
mod rules {}
mod core {}
mod std {}
mod triggers_core {}

const FIELDS: () = ();
const __COLUMNS: () = ();
const __CODEC: () = ();
const __triggers_input: () = ();
struct __triggers_output;
const builder: () = ();
const client: () = ();
const handlers: () = ();
const params: () = ();
fn decode() {}
fn take() {}

macro_rules! compile_error {
    () => {};
}

macro_rules! unreachable {
    () => {};
}

include!("hygiene/every_feature.rs");
include!("hygiene/service_trait.rs");

#[derive(::triggers_core::LookupScalar)]
struct Probe(i64);

#[derive(::triggers_core::LookupScalar)]
struct Fallback(Probe);

#[derive(::triggers_core::LookupScalar)]
enum Shape {
    Ok,
    None,
    Some,
}

#[derive(::triggers_core::LookupParams, ::triggers_core::LookupResult)]
struct Column {
    probe: Probe,
    fallback: Fallback,
    shape: Shape,
}

impl Column {
    const FIELDS: () = ();
    const __COLUMNS: () = ();
}
