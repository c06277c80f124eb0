#![doc = include_str!("../README.md")]
#![warn(missing_debug_implementations, missing_docs)]

mod absence;
mod budget;
mod check;
mod compiler;
mod convert;
mod error;
mod evaluate;
mod expression;
mod fields;
mod fold;
mod functions;
mod input;
mod numbers;
mod operators;
mod origins;
mod pattern;
mod program;
mod signatures;
mod syntax;
mod time;
mod tree;
mod typed_value;
mod types;
mod unify;
mod value;

pub use compiler::{Compiler, compile};
pub use error::{CompileError, CompileErrorKind, EvaluationError};
pub use expression::Expression;
pub use fields::Fields;
pub use input::Record;
pub use origins::{Comparison, Origin};
pub use program::Program;
pub use typed_value::TypedValue;
pub use types::Types;
