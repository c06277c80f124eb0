//! Holds every subschema that has been reached, and its normal form, which is worked out once.

use std::ops::Range;
use std::rc::Rc;

use foldhash::HashMap;
use referencing::{Resolved, Resolver};
use serde_json::Value;

use super::keywords::Dialect;
use super::list::{List, ListId, Lists};
use super::survey::Survey;
use super::variant::{Kind, NodeId, Variant};
use crate::diff::change::Change;
use crate::diff::rules::{self, Rule};
use crate::files::ValueId;

/// The base URI of the files that are compared.
pub const FOLDER: &str = "file:///compared/";
/// The key of the stand-in for a document that was not fetched.
pub const UNFETCHED: &str = "$unfetched";
/// `$ref`, `allOf`, `anyOf` and `oneOf` within each other, on one value. Each takes stack.
const MAX_DEPTH: usize = 1000;
/// An `allOf` of unions multiplies out.
const MAX_WORK: usize = 20_000_000;

pub type VariantId = usize;

/// A branch of a union, as a key.
#[derive(PartialEq, Eq, Hash)]
pub enum BranchKey {
    Few(Vec<VariantId>),
    /// Hashing these would cost as much as joining them, so their id stands for them.
    Many(ListId),
}

/// A value must fit at least one variant.
#[derive(Clone, Default)]
pub struct Form<'a> {
    pub variants: List<VariantId>,
    pub hints: Hints<'a>,
}

/// What no validator checks, and a reader still acts on. The last two are OpenAPI's.
#[derive(Clone, Copy, Default)]
pub struct Hints<'a> {
    pub default: Option<&'a Value>,
    /// A hash of the defaults of a union's branches, if they differ.
    pub branch_defaults: Option<u64>,
    pub is_nullable: bool,
    pub discriminator: Option<&'a Value>,
}

impl<'a> Hints<'a> {
    pub fn of(schema: &'a Value) -> Self {
        Self {
            default: schema.get("default"),
            branch_defaults: None,
            is_nullable: schema["nullable"] == true,
            discriminator: schema.get("discriminator"),
        }
    }

    pub fn or(self, other: Self) -> Self {
        Self {
            default: self.default.or(other.default),
            branch_defaults: self.branch_defaults.or(other.branch_defaults),
            is_nullable: self.is_nullable || other.is_nullable,
            discriminator: self.discriminator.or(other.discriminator),
        }
    }
}

struct Node<'a> {
    value: &'a Value,
    resolver: Resolver<'a>,
    dialect: Dialect,
    form: Option<Form<'a>>,
    is_in_progress: bool,
}

pub struct Arena<'a> {
    pub(super) survey: Survey<'a>,
    nodes: Vec<Node<'a>>,
    ids: HashMap<ValueId, NodeId>,
    /// The first six accept any value of one JSON type, in the order of `Kind::ALL`.
    variants: Vec<Rc<Variant<'a>>>,
    intersections: HashMap<(VariantId, VariantId), Option<VariantId>>,
    pub(super) choices: HashMap<(Vec<BranchKey>, bool), List<VariantId>>,
    pub(super) lists: Lists,
    whole_kinds: List<VariantId>,
    depth: usize,
    work: usize,
    /// What could not be understood, and so is never called compatible.
    pub problems: Vec<Change>,
}

impl<'a> Arena<'a> {
    pub fn new(survey: Survey<'a>) -> Self {
        let variants = Kind::ALL.map(|kind| Rc::new(Variant { kind, ..Variant::default() })).into();
        let mut lists = Lists::default();
        Self {
            survey,
            nodes: Vec::new(),
            ids: HashMap::default(),
            variants,
            intersections: HashMap::default(),
            choices: HashMap::default(),
            whole_kinds: lists.make(Vec::from_iter(0..Kind::ALL.len())),
            lists,
            depth: 0,
            work: 0,
            problems: Vec::new(),
        }
    }

    pub fn anything(&self) -> Form<'a> {
        Form { variants: self.whole_kinds.clone(), hints: Hints::default() }
    }

    pub fn value(&self, node: NodeId) -> &'a Value {
        self.nodes[node].value
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn dialect(&self, node: NodeId) -> Dialect {
        self.nodes[node].dialect
    }

    /// `None` unless `value` has been reached as a schema.
    pub fn dialect_of(&self, value: &Value) -> Option<Dialect> {
        self.ids.get(&ValueId::of(value)).map(|&node| self.dialect(node))
    }

    /// Those of the node's keywords that its own draft reads.
    pub fn keywords(&self, node: NodeId) -> impl Iterator<Item = (&'a str, &'a Value)> + use<'a> {
        let (schema, dialect) = (self.value(node), self.dialect(node));
        let is_bare_ref = dialect.ignores_siblings_of_ref() && schema.get("$ref").is_some();
        let members = schema.as_object().into_iter().flatten().map(|(key, value)| (&**key, value));
        members
            .filter(move |(key, _)| if is_bare_ref { *key == "$ref" } else { dialect.reads(key) })
    }

    pub fn keyword(&self, node: NodeId, name: &str) -> Option<&'a Value> {
        self.value(node).get(name)?;
        self.keywords(node).find(|(key, _)| *key == name).map(|(_, value)| value)
    }

    pub fn resolved(&mut self, target: Resolved<'a>) -> NodeId {
        let (value, resolver, _) = target.into_inner();
        self.node(value, |_| resolver)
    }

    pub fn child(&mut self, parent: NodeId, value: &'a Value) -> NodeId {
        let outer = self.nodes[parent].resolver.clone();
        self.node(value, |dialect| {
            let resource = dialect.0.unwrap_or_default().create_resource_ref(value);
            outer.in_subresource(resource).unwrap_or(outer)
        })
    }

    fn node(&mut self, value: &'a Value, resolver: impl FnOnce(Dialect) -> Resolver<'a>) -> NodeId {
        *self.ids.entry(ValueId::of(value)).or_insert_with(|| {
            let dialect = self.survey.dialects.get(&ValueId::of(value)).copied();
            let (dialect, form) = (dialect.unwrap_or_default(), None);
            let resolver = resolver(dialect);
            self.nodes.push(Node { value, resolver, dialect, form, is_in_progress: false });
            self.nodes.len() - 1
        })
    }

    /// What the node's reference under `keyword` names, if that is among the files.
    pub fn target(&mut self, node: NodeId, keyword: &str) -> Option<NodeId> {
        let reference = self.keyword(node, keyword)?.as_str()?;
        // Sentry writes `file://name.json` for a file in the same folder.
        let sibling = reference.strip_prefix("file://").filter(|name| !name.starts_with('/'));
        let spellings =
            sibling.into_iter().flat_map(|name| [name.to_owned(), format!("{FOLDER}{name}")]);
        let resolver = &self.nodes[node].resolver;
        let in_files = |reference: &str| {
            resolver.lookup(reference).ok().filter(|it| it.contents().get(UNFETCHED).is_none())
        };
        let target = in_files(reference).or_else(|| { spellings }.find_map(|it| in_files(&it)))?;
        Some(self.resolved(target))
    }

    /// With an empty `place`, it is later named by the node's JSON pointer.
    pub fn problem(&mut self, rule: Rule, node: NodeId, place: &str, message: String) {
        self.problems.push(Change {
            rule,
            place: place.to_owned(),
            message,
            at: Some(ValueId::of(self.value(node))),
        });
    }

    /// Accounts for `work`, and says whether it may be done.
    pub fn spend(&mut self, work: usize) -> bool {
        if self.work <= MAX_WORK && self.work + work > MAX_WORK {
            let message = format!(
                "the schemas take more than {MAX_WORK} steps to compare, as when many unions meet \
                 in an `allOf`"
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
            let message =
                "a `$ref` leads back to itself without passing through a field or an item";
            self.problem(rules::REF_UNRESOLVED, node, "", message.to_owned());
            return self.anything();
        }
        if self.depth == MAX_DEPTH {
            let message =
                format!("`$ref`, `allOf`, `anyOf` and `oneOf` nest more than {MAX_DEPTH} deep");
            self.problem(rules::CHANGE_UNJUDGED, node, "", message);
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
        let hints = a.hints.or(b.hints);
        let (a, b) = if b.variants == self.whole_kinds { (b, a) } else { (a, b) };
        if a.variants == self.whole_kinds
            || a.variants == b.variants
            || !self.spend(a.variants.len() * b.variants.len())
        {
            return Form { variants: b.variants.clone(), hints };
        }
        let pairs = a.variants.iter().flat_map(|&x| b.variants.iter().map(move |&y| (x, y)));
        let variants: Vec<_> = pairs.filter_map(|(x, y)| self.intersect_variants(x, y)).collect();
        Form { variants: self.unite(variants), hints }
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
