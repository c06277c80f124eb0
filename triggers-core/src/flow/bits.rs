//! A bit set whose copies share what they have in common.
//!
//! Each node of a flow has its own set of fields, and differs little from the node before it. Plain
//! bit sets would cost nodes times fields, in both time and memory.

use std::sync::Arc;

const FAN_OUT_BITS: u32 = 2;
const FAN_OUT: usize = 1 << FAN_OUT_BITS;

/// An empty subtree is stored as `None`, so a `Some` always has a bit set.
type Tree = Option<Arc<Part>>;

enum Part {
    Word(u64),
    Branch([Tree; FAN_OUT]),
}

#[derive(Clone)]
pub(super) struct Bits {
    root: Tree,
    height: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Merge {
    /// Otherwise it is an intersection.
    pub(super) is_union: bool,
    /// Whether other sets have been copied from this one. Merges skip the parts that two sets share
    /// by address. If the result equals the other set, taking that set's parts makes later merges
    /// with it quick. But once this set has copies, it must get new parts, or the copies would
    /// share nothing with it.
    pub(super) is_copied: bool,
}

impl Bits {
    /// An empty set with room for `words` of 64 bits.
    pub(super) fn new(words: usize) -> Self {
        Self { root: None, height: words.next_power_of_two().ilog2().div_ceil(FAN_OUT_BITS) }
    }

    pub(super) fn word(&self, index: usize) -> u64 {
        let (mut tree, mut height) = (&self.root, self.height);
        loop {
            match tree.as_deref() {
                None => return 0,
                Some(Part::Word(word)) => return *word,
                Some(Part::Branch(children)) => {
                    height -= 1;
                    tree = &children[child(index, height)];
                }
            }
        }
    }

    pub(super) fn update_word(&mut self, index: usize, update: impl FnOnce(u64) -> u64) {
        let old = self.word(index);
        let new = update(old);
        if new != old {
            self.root = with_word(&self.root, self.height, index, new);
        }
    }

    /// Merges `other` into this set, and says whether that changed anything. `earlier` is a set
    /// that was merged in before, so the parts that `other` shares with it are skipped.
    pub(super) fn merge(&mut self, other: &Self, earlier: &Self, how: Merge) -> bool {
        let merged = merge(&self.root, &other.root, &earlier.root, how);
        self.root = merged.tree;
        !merged.equals_left
    }
}

fn child(index: usize, height: u32) -> usize {
    (index >> (height * FAN_OUT_BITS)) % FAN_OUT
}

fn leaf(word: u64) -> Tree {
    (word != 0).then(|| Arc::new(Part::Word(word)))
}

fn branch(children: [Tree; FAN_OUT]) -> Tree {
    children.iter().any(Option::is_some).then(|| Arc::new(Part::Branch(children)))
}

fn with_word(tree: &Tree, height: u32, index: usize, word: u64) -> Tree {
    let Some(below) = height.checked_sub(1) else { return leaf(word) };
    let mut children = if let Some(Part::Branch(children)) = tree.as_deref() {
        children.clone()
    } else {
        Default::default()
    };
    let slot = &mut children[child(index, below)];
    *slot = with_word(slot, below, index, word);
    branch(children)
}

struct Merged {
    tree: Tree,
    equals_left: bool,
    equals_right: bool,
}

fn merge(left: &Tree, right: &Tree, earlier: &Tree, how: Merge) -> Merged {
    let is_shared = |a: &Tree, b: &Tree| a.as_ref().map(Arc::as_ptr) == b.as_ref().map(Arc::as_ptr);
    if is_shared(left, right) {
        return Merged { tree: right.clone(), equals_left: true, equals_right: true };
    }
    if right.is_some() && is_shared(right, earlier) {
        return Merged { tree: left.clone(), equals_left: true, equals_right: false };
    }
    let (Some(a), Some(b)) = (left, right) else {
        // One side is empty. A union is then the other side, and an intersection is the empty one.
        let equals_left = left.is_some() == how.is_union;
        let tree = if equals_left { left } else { right }.clone();
        return Merged { tree, equals_left, equals_right: !equals_left };
    };

    let result = |equals_left, equals_right, fresh: &dyn Fn() -> Tree| {
        let tree = if equals_left {
            left.clone()
        } else if equals_right && !how.is_copied {
            right.clone()
        } else {
            fresh()
        };
        Merged { tree, equals_left, equals_right }
    };
    match (&**a, &**b) {
        (Part::Word(a), Part::Word(b)) => {
            let word = if how.is_union { a | b } else { a & b };
            result(word == *a, word == *b, &|| leaf(word))
        }
        (Part::Branch(a), Part::Branch(b)) => {
            let earlier = match earlier.as_deref() {
                Some(Part::Branch(parts)) => parts,
                _ => &[const { None }; FAN_OUT],
            };
            let parts: [Merged; FAN_OUT] =
                std::array::from_fn(|at| merge(&a[at], &b[at], &earlier[at], how));
            let equals_left = parts.iter().all(|part| part.equals_left);
            let equals_right = parts.iter().all(|part| part.equals_right);
            result(equals_left, equals_right, &|| {
                branch(parts.each_ref().map(|it| it.tree.clone()))
            })
        }
        _ => unreachable!("sets that are merged have one height"),
    }
}
