//! CEL, with the meaning that cel-go gives it.
//!
//! The `cel` crate parses. Checking and evaluating are ours, because no Rust library that we tried
//! agrees with cel-go or bounds an evaluation's memory; docs/contract.md has the figures.
//!
//! An [`Expression`] is parsed once, and checked against the types of a record's fields. A
//! [`Program`] is an expression that knows how to read those fields.

mod absence;
mod budget;
mod check;
mod convert;
mod evaluate;
mod expression;
mod fold;
mod functions;
mod operators;
mod pattern;
mod program;
mod signatures;
mod syntax;
mod time;
mod tree;
mod types;
mod unify;
mod value;

pub(crate) use expression::Expression;
#[cfg(feature = "engine")]
pub(crate) use program::Program;
pub(crate) use types::Types;
