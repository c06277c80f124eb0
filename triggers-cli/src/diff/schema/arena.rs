//! Holds every subschema that has been reached, and its normal form, which is worked out once.

use std::ops::Range;
use std::ptr;
use std::rc::Rc;

use foldhash::HashMap;
use referencing::{Draft, Resolved, Resolver};
use serde_json::Value;

use super::variant::{Kind, NodeId, Variant};
use crate::diff::change::Change;
use crate::diff::rules::{self, Rule};

/// The key of the stand-in for a document that was not fetched.
pub const UNFETCHED: &str = "$unfetched";
/// `$ref`, `allOf`, `anyOf` and `oneOf` within each other, on one value. Each takes stack.
const MAX_DEPTH: usize = 1000;
/// An `allOf` of unions multiplies out.
const MAX_WORK: usize = 20_000_000;

pub type VariantId = usize;

/// A branch of a union as a key: its variants if they are few, else their address.
pub type BranchKey = Result<Rc<[VariantId]>, *const [VariantId]>;

/// A value must fit at least one variant.
#[derive(Clone, Default)]
pub struct Form<'a> {
    pub variants: Rc<[VariantId]>,
    pub default: Option<&'a Value>,
}

struct Node<'a> {
    value: &'a Value,
    resolver: Resolver<'a>,
    draft: Draft,
    form: Option<Form<'a>>,
    is_in_progress: bool,
}

pub struct Arena<'a> {
    nodes: Vec<Node<'a>>,
    ids: HashMap<*const Value, NodeId>,
    /// The first six are the whole of each kind.
    variants: Vec<Rc<Variant<'a>>>,
    intersections: HashMap<(VariantId, VariantId), Option<VariantId>>,
    pub(super) choices: HashMap<(Vec<BranchKey>, bool), Rc<[VariantId]>>,
    whole_kinds: Rc<[VariantId]>,
    depth: usize,
    work: usize,
    /// What could not be understood, and so is never called compatible.
    pub problems: Vec<Change>,
}

impl<'a> Arena<'a> {
    pub fn new() -> Self {
        let variants = Kind::ALL.map(|kind| Rc::new(Variant { kind, ..Variant::default() })).into();
        Self {
            nodes: Vec::new(),
            ids: HashMap::default(),
            variants,
            intersections: HashMap::default(),
            choices: HashMap::default(),
            whole_kinds: (0..Kind::ALL.len()).collect(),
            depth: 0,
            work: 0,
            problems: Vec::new(),
        }
    }

    pub fn anything(&self) -> Form<'a> {
        Form { variants: Rc::clone(&self.whole_kinds), default: None }
    }

    pub fn value(&self, node: NodeId) -> &'a Value {
        self.nodes[node].value
    }

    /// Whether it is draft 7 or older, which ignores the siblings of `$ref`.
    pub fn is_legacy(&self, node: NodeId) -> bool {
        matches!(self.nodes[node].draft, Draft::Draft4 | Draft::Draft6 | Draft::Draft7)
    }

    pub fn resolved(&mut self, target: Resolved<'a>) -> NodeId {
        let (value, resolver, draft) = target.into_inner();
        self.node(value, resolver, draft)
    }

    pub fn child(&mut self, parent: NodeId, value: &'a Value) -> NodeId {
        let Node { resolver, draft, .. } = &self.nodes[parent];
        let resolver = resolver
            .in_subresource(draft.create_resource_ref(value))
            .unwrap_or_else(|_| resolver.clone());
        self.node(value, resolver, *draft)
    }

    fn node(&mut self, value: &'a Value, resolver: Resolver<'a>, draft: Draft) -> NodeId {
        *self.ids.entry(ptr::from_ref(value)).or_insert_with(|| {
            self.nodes.push(Node { value, resolver, draft, form: None, is_in_progress: false });
            self.nodes.len() - 1
        })
    }

    /// What the node's `$ref` names, if it has one and that is among the files.
    pub fn target(&mut self, node: NodeId) -> Option<NodeId> {
        let target = self.nodes[node].resolver.lookup(self.value(node)["$ref"].as_str()?).ok()?;
        target.contents().get(UNFETCHED).is_none().then(|| self.resolved(target))
    }

    pub fn problem(&mut self, rule: Rule, node: NodeId, place: &str, message: String) {
        self.problems.push(Change {
            rule,
            place: place.to_owned(),
            message,
            at: Some(self.value(node)),
        });
    }

    /// Accounts for `work`, and says whether it may be done.
    pub fn spend(&mut self, work: usize) -> bool {
        if self.work <= MAX_WORK && self.work + work > MAX_WORK {
            let message = format!(
                "the schemas take more than {MAX_WORK} steps to compare, as when many unions meet in an `allOf`"
            );
            self.problems.push(Change {
                rule: rules::CHANGE_UNJUDGED,
                place: "$".to_owned(),
                message,
                at: None,
            });
        }
        self.work += work;
        self.work <= MAX_WORK
    }

    pub fn variant(&self, id: VariantId) -> Rc<Variant<'a>> {
        Rc::clone(&self.variants[id])
    }

    pub fn add(&mut self, variant: Variant<'a>) -> Option<VariantId> {
        let variant = variant.settled()?;
        if variant.is_whole_kind() {
            return Some(variant.kind as usize);
        }
        self.spend(variant.size());
        self.variants.push(Rc::new(variant));
        Some(self.variants.len() - 1)
    }

    /// Normalises the nodes from `start` on, with all that they reach, and returns their range.
    pub fn normalize_from(&mut self, start: NodeId) -> Range<NodeId> {
        let mut end = start;
        while end < self.nodes.len() {
            self.form_of(end);
            end += 1;
        }
        start..end
    }

    pub fn form_of(&mut self, node: NodeId) -> Form<'a> {
        if let Some(form) = &self.nodes[node].form {
            return form.clone();
        }
        if self.nodes[node].is_in_progress {
            self.problem(
                rules::REF_UNRESOLVED,
                node,
                "$",
                "a `$ref` leads back to itself without passing through a field or an item"
                    .to_owned(),
            );
            return self.anything();
        }
        if self.depth == MAX_DEPTH {
            self.problem(
                rules::CHANGE_UNJUDGED,
                node,
                "$",
                format!("`$ref`, `allOf`, `anyOf` and `oneOf` nest more than {MAX_DEPTH} deep"),
            );
            return self.anything();
        }
        (self.nodes[node].is_in_progress, self.depth) = (true, self.depth + 1);
        let form = self.normalize(node);
        self.depth -= 1;
        self.nodes[node].form.insert(form).clone()
    }

    pub fn form(&mut self, all: &[NodeId]) -> Form<'a> {
        all.iter().fold(self.anything(), |form, &node| {
            let next = self.form_of(node);
            self.intersect(&form, &next)
        })
    }

    pub fn is_anything(&mut self, all: &[NodeId]) -> bool {
        self.form(all).variants == self.whole_kinds
    }

    pub fn intersect(&mut self, a: &Form<'a>, b: &Form<'a>) -> Form<'a> {
        let default = a.default.or(b.default);
        let (a, b) = if b.variants == self.whole_kinds { (b, a) } else { (a, b) };
        if a.variants == self.whole_kinds
            || a.variants == b.variants
            || !self.spend(a.variants.len() * b.variants.len())
        {
            return Form { variants: Rc::clone(&b.variants), default };
        }
        let pairs = a.variants.iter().flat_map(|&x| b.variants.iter().map(move |&y| (x, y)));
        let variants: Vec<_> = pairs.filter_map(|(x, y)| self.intersect_variants(x, y)).collect();
        Form { variants: self.unite(variants), default }
    }

    fn intersect_variants(&mut self, x: VariantId, y: VariantId) -> Option<VariantId> {
        let (a, b) = (self.variant(x), self.variant(y));
        match self.intersections.get(&(x, y)).copied() {
            _ if a.kind != b.kind || !self.spend(0) => None,
            _ if x == y || x.min(y) < Kind::ALL.len() => Some(x.max(y)),
            Some(known) => known,
            None => {
                // A new variant weighs far more than a step.
                self.spend(50);
                let both = self.add(a.and(&b));
                self.intersections.insert((x, y), both);
                both
            }
        }
    }
}
