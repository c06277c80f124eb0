//! Lists that many forms share.

use std::ops::Deref;
use std::rc::Rc;

/// Stands for one list and its clones, where hashing its items would cost as much as using them.
/// The default is the empty list's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ListId(usize);

#[derive(Clone, Debug, Default)]
pub struct List<T> {
    pub id: ListId,
    items: Rc<[T]>,
}

/// Gives each list that it makes an id of its own.
#[derive(Default)]
pub struct Lists {
    made: usize,
}

impl Lists {
    pub fn make<T>(&mut self, items: impl Into<Rc<[T]>>) -> List<T> {
        self.made += 1;
        List { id: ListId(self.made), items: items.into() }
    }
}

impl<T> Deref for List<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T: PartialEq> PartialEq for List<T> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id || self.items == other.items
    }
}
