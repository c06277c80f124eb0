use triggers_core::{LookupParams, LookupScalar};

use std::marker::PhantomData;

#[derive(LookupScalar)]
struct Id<T>(i64, PhantomData<T>);

impl<T: Copy> TryFrom<i64> for Id<T> {
    type Error = ();

    fn try_from(id: i64) -> Result<Self, ()> {
        if id > 0 { Ok(Self(id, PhantomData)) } else { Err(()) }
    }
}

#[derive(LookupParams)]
struct Params {
    id: Id<u8>, //~ validation_bypassed
}

fn main() {}
