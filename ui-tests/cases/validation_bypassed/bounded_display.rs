use triggers_core::{LookupResult, LookupScalar};

use std::fmt;
use std::marker::PhantomData;

#[derive(LookupScalar)]
#[manifest(display)]
struct Id<T>(i64, PhantomData<T>);

impl<T: Copy> fmt::Display for Id<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "id-{}", self.0)
    }
}

#[derive(LookupResult)]
struct Outcome {
    id: Id<u8>, //~ validation_bypassed
}

fn main() {}
