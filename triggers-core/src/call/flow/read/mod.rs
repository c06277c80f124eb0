//! Reads a flow, going on past each fault so that all are reported at once.

mod json;
mod shapes;
mod strays;
mod tree;

use std::ops::Range;

pub use tree::ParseError;
use triggers_cel::{CompileErrorKind, Compiler, Types};

use self::json::Prepared;
use self::shapes::{Members, Shapes, get};
use self::tree::{Tree, Value};
use super::finding::{Finding, Findings, Severity};
use super::model::{Bound, Call, Edge, Flow, Kind, Node, Text};
use super::suggest::did_you_mean;
use crate::call::binding::types_of;
use crate::declare::field_type::FieldType;

/// `config` is for the host's own settings, such as a timer's delay.
const NODE_KEYS: [&str; 5] = ["id", "kind", "name", "description", "config"];
/// Many findings may each repeat an id.
const MAX_ID_BYTES: usize = 1024;

impl Flow {
    /// Reads a flow from YAML or JSON.
    ///
    /// # Errors
    ///
    /// If the text is neither, or is past a limit of size or depth. Any lesser fault is a finding.
    pub fn parse(text: &str) -> Result<Self, ParseError> {
        tree::check_size(text)?;
        let prepared = Prepared::new(text);
        let tree = read_tree(&prepared.text).map_err(|error| ParseError {
            span: error.span.map(|span| prepared.in_original(span)),
            ..error
        })?;
        let mut reader = Reader {
            shapes: Shapes { source: text, prepared: &prepared, faults: Findings::default() },
            compiler: Compiler::new(),
            out_of_budget_at: None,
        };
        let flow = reader.flow(&tree).unwrap_or_default();
        Ok(Self {
            faults: reader.shapes.into_faults(),
            budget_left: reader.compiler.budget(),
            out_of_budget_at: reader.out_of_budget_at,
            ..flow
        })
    }
}

fn read_tree(source: &str) -> Result<Tree, ParseError> {
    if let Some(span) = json::comment(source) {
        return Err(strays::comment_error(span));
    }
    tree::parse(source).map_err(|error| strays::cause_of(&error, source).unwrap_or(error))
}

struct Reader<'a> {
    shapes: Shapes<'a>,
    compiler: Compiler,
    out_of_budget_at: Option<Range<usize>>,
}

impl Reader<'_> {
    fn flow(&mut self, tree: &Tree) -> Option<Flow> {
        let members = self.shapes.map(tree, "a flow", "{nodes: [..], edges: [..]}")?;
        let keys: Vec<_> = members
            .iter()
            .map(|(key, _)| key)
            .filter(|key| {
                let is_misspelt = || did_you_mean(&key.value, ["nodes", "edges"]).is_some();
                !self.shapes.holds_anchor(key) || is_misspelt()
            })
            .collect();
        let is_damaged = self.shapes.has_unknown_keys(
            keys.into_iter(),
            &["nodes", "edges", "name", "description"],
            "a flow",
        );
        if is_damaged && get(members, "nodes").is_none() {
            return None;
        }
        if get(members, "nodes")
            .is_none_or(|nodes| matches!(&nodes.value, Value::List(nodes) if nodes.is_empty()))
        {
            self.shapes.invalid(
                tree,
                "the flow has no nodes".to_owned(),
                "add `nodes:`, starting with one of `kind: source`",
            );
        }
        let nodes = self
            .shapes
            .list(get(members, "nodes"), "`nodes`")
            .iter()
            .filter_map(|node| self.node(node))
            .collect();
        let written = self.shapes.list(get(members, "edges"), "`edges`");
        let edges: Vec<_> = written.iter().filter_map(|edge| self.edge(edge)).collect();
        let lacks_edges = edges.len() < written.len() || (is_damaged && written.is_empty());
        Some(Flow { nodes, lacks_edges, edges, ..Flow::default() })
    }

    fn edge(&mut self, tree: &Tree) -> Option<Edge> {
        let members = self.shapes.map(tree, "an edge", "{source: ID, target: ID}")?;
        let keys = members.iter().map(|(key, _)| key);
        let is_damaged = self.shapes.has_unknown_keys(
            keys,
            &["source", "target", "source_port", "id"],
            "an edge",
        );
        let [source, target] = ["source", "target"]
            .map(|key| self.shapes.required(tree, members, key, "this edge", is_damaged));
        let port =
            get(members, "source_port").and_then(|port| self.shapes.text(port, "`source_port`"));
        Some(Edge {
            source: source?,
            target: target?,
            port: port.filter(|port| !port.text.is_empty()),
        })
    }

    fn node(&mut self, tree: &Tree) -> Option<Node> {
        let first_fault = self.shapes.faults.kept.len();
        let members = self.shapes.map(tree, "a node", "{id: ID, kind: KIND}")?;
        let kind = get(members, "kind")
            .and_then(|kind| self.shapes.text(kind, "`kind`"))
            .and_then(|name| self.kind(&name));
        let (owner, own_keys) = match kind {
            Some((_, name, keys)) => (format!("a node of kind `{name}`"), keys.to_vec()),
            None => (
                "a node".to_owned(),
                Kind::ALL.iter().flat_map(|(.., keys)| keys.iter().copied()).collect(),
            ),
        };
        let is_damaged = self.shapes.has_unknown_keys(
            members.iter().map(|(key, _)| key),
            &[&NODE_KEYS, &own_keys[..]].concat(),
            &owner,
        );
        let id = self.shapes.required(tree, members, "id", "this node", is_damaged)?;
        if id.text.len() > MAX_ID_BYTES {
            let message = format!("a node's id is longer than {MAX_ID_BYTES} bytes");
            let finding = Finding::error("flow_invalid", &id.span, message);
            self.shapes.faults.push(finding.help("shorten it"));
            return None;
        }
        if get(members, "kind").is_none() {
            self.shapes.required(tree, members, "kind", "this node", is_damaged);
        }

        let mut node = Node {
            id,
            kind: kind.map(|(kind, ..)| kind),
            fields: Vec::new(),
            bindings: Vec::new(),
            call: None,
            is_damaged: is_damaged || kind.is_none(),
        };
        let mut required = |key| self.shapes.required(tree, members, key, "this node", is_damaged);
        match node.kind {
            Some(Kind::Source | Kind::ServiceIn) => node.fields = self.fields(members),
            Some(Kind::Action) => node.bindings = self.bindings(members, "inputs"),
            Some(Kind::Mapping) => node.bindings = self.bindings(members, "outputs"),
            Some(Kind::Condition) => {
                if let Some(cel) = required("cel") {
                    let name = Text { text: "cel".to_owned(), span: cel.span.clone() };
                    node.bindings.push((name, self.expression(cel)));
                }
            }
            Some(Kind::Lookup) => {
                if let [Some(service), Some(lookup), Some(lookup_ref)] =
                    ["service", "lookup", "lookup_ref"].map(required)
                {
                    node.call = Some(Call { service, lookup, lookup_ref });
                }
                node.is_damaged |= node.call.is_none();
                node.bindings = self.bindings(members, "params");
            }
            Some(Kind::RateLimit | Kind::DurableTimer) | None => {}
        }
        for fault in &mut self.shapes.faults.kept[first_fault..] {
            fault.node = Some(node.id.text.clone());
        }
        Some(node)
    }

    fn kind(&mut self, name: &Text) -> Option<(Kind, &'static str, &'static [&'static str])> {
        let kind = Kind::ALL.into_iter().find(|(_, known, _)| *known == name.text);
        if kind.is_none() {
            self.one_of(name, "a kind of node", &Kind::ALL.map(|(_, name, _)| name));
        }
        kind
    }

    fn one_of(&mut self, written: &Text, what: &str, known: &[&str]) {
        if self.shapes.faults.is_full() {
            return self.shapes.faults.omit(Severity::Error);
        }
        let help = did_you_mean(&written.text, known.iter().copied())
            .unwrap_or_else(|| format!("use one of {}", known.join(", ")));
        let message = format!("{:?} is not {what}", written.text);
        self.shapes.faults.push(Finding::error("flow_invalid", &written.span, message).help(help));
    }

    fn fields(&mut self, node: &Members) -> Vec<(Text, Types)> {
        let fields = get(node, "fields")
            .and_then(|fields| self.shapes.map(fields, "`fields`", "{player_id: string}"));
        let mut field_type = |tree| {
            let name = self.shapes.text(tree, "a field's type")?;
            let ty = FieldType::from_name(&name.text);
            if ty.is_none() {
                self.one_of(&name, "a field's type", &FieldType::ALL.map(FieldType::name));
            }
            ty
        };
        let typed: Vec<_> = fields
            .unwrap_or_default()
            .iter()
            .map(|(name, ty)| (name, field_type(ty).map_or(Types::DYN, types_of)))
            .collect();
        typed.into_iter().map(|(name, types)| (self.shapes.name(name), types)).collect()
    }

    fn bindings(&mut self, node: &Members, key: &str) -> Vec<(Text, Bound)> {
        let bindings = get(node, key).and_then(|bindings| {
            self.shapes.map(bindings, &format!("`{key}`"), "{NAME: {field: FIELD}}")
        });
        let bind = |(name, tree): &(_, Tree)| {
            (self.shapes.name(name), self.binding(tree).unwrap_or(Bound::Unreadable))
        };
        bindings.unwrap_or_default().iter().map(bind).collect()
    }

    fn binding(&mut self, tree: &Tree) -> Option<Bound> {
        const FORMS: &str = "{field: NAME}` or `{cel: EXPRESSION}";
        let members = self.shapes.map(tree, "a binding", FORMS)?;
        let is_damaged = self.shapes.has_unknown_keys(
            members.iter().map(|(key, _)| key),
            &["field", "cel"],
            "a binding",
        );
        match (get(members, "field"), get(members, "cel")) {
            (Some(field), None) => self.shapes.text(field, "`field`").map(Bound::Field),
            (None, Some(cel)) => self.shapes.text(cel, "`cel`").map(|cel| self.expression(cel)),
            (None, None) if is_damaged => None,
            _ => {
                self.shapes.invalid(
                    tree,
                    "a binding has exactly one of `field` and `cel`".to_owned(),
                    format!("write it as `{FORMS}`"),
                );
                None
            }
        }
    }

    fn expression(&mut self, Text { text, span }: Text) -> Bound {
        if self.shapes.follows_double_ampersand(&span) {
            let message = "YAML reads the `&&` before this expression as an anchor, and drops it";
            let finding = Finding::error("expression_invalid", &span, message);
            self.shapes.faults.push(finding.help(tree::QUOTE_IT));
        }
        let error = match self.compiler.parse(&text) {
            Ok(expression) => return Bound::Cel(expression, span),
            Err(error) => error,
        };
        let finding = Finding::error("expression_invalid", &span, error.to_string());
        match error.kind() {
            CompileErrorKind::BudgetSpent => _ = self.out_of_budget_at.get_or_insert(span),
            // YAML ends plain text at ` #`, and within braces at a comma.
            CompileErrorKind::Syntax if self.shapes.is_cut_short(&span) => {
                self.shapes.faults.push(finding.help(tree::QUOTE_IT));
            }
            _ => self.shapes.faults.push(finding),
        }
        Bound::Unreadable
    }
}
