//! A bit set whose copies share what they have in common.
//!
//! Each node of a flow has its own set of fields, and differs little from the node before it. Plain
//! bit sets would cost nodes times fields, in both time and memory.

use std::sync::Arc;

const FAN_OUT_BITS: u32 = 2;
const FAN_OUT: usize = 1 << FAN_OUT_BITS;

/// `None` is all zeros, and no `Some` is.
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
    /// Later merges skip a part by its address. A set that others were made from must keep its own
    /// parts, and any other takes those of the set that it comes to equal.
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
        let is_unchanged;
        (self.root, is_unchanged, _) = merge(&self.root, &other.root, &earlier.root, how);
        !is_unchanged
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

/// A result, and whether it equals the left and the right operand.
type Merged = (Tree, bool, bool);

fn merge(left: &Tree, right: &Tree, earlier: &Tree, how: Merge) -> Merged {
    let Merge { is_union, is_copied } = how;
    let (a, b) = match (left, right) {
        (None, None) => return (None, true, true),
        (Some(a), Some(b)) if Arc::ptr_eq(a, b) => return (right.clone(), true, true),
        (_, Some(b)) if earlier.as_ref().is_some_and(|earlier| Arc::ptr_eq(earlier, b)) => {
            return (left.clone(), true, false);
        }
        (Some(a), Some(b)) => (&**a, &**b),
        (Some(_), None) | (None, Some(_)) => {
            let is_left = left.is_some() == is_union;
            return (if is_left { left } else { right }.clone(), is_left, !is_left);
        }
    };
    let pick = |is_left, is_right, fresh: &mut dyn FnMut() -> Tree| {
        let tree = if is_left {
            left.clone()
        } else if is_right && !is_copied {
            right.clone()
        } else {
            fresh()
        };
        (tree, is_left, is_right)
    };
    match (a, b) {
        (Part::Word(a), Part::Word(b)) => {
            let word = if is_union { a | b } else { a & b };
            pick(word == *a, word == *b, &mut || leaf(word))
        }
        (Part::Branch(a), Part::Branch(b)) => {
            let earlier = if let Some(Part::Branch(parts)) = earlier.as_deref() {
                parts
            } else {
                &[const { None }; FAN_OUT]
            };
            let merged: [Merged; FAN_OUT] =
                std::array::from_fn(|at| merge(&a[at], &b[at], &earlier[at], how));
            let (is_left, is_right) =
                (merged.iter().all(|part| part.1), merged.iter().all(|part| part.2));
            pick(is_left, is_right, &mut || branch(merged.each_ref().map(|part| part.0.clone())))
        }
        _ => unreachable!("sets that are merged have one height"),
    }
}
