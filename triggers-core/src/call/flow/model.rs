//! A flow as it was written, with the place of each part.

use std::ops::Range;

use triggers_cel::{Expression, Types};

use super::finding::Findings;

/// A flow that has been read. Faults in its shape are kept, and reported with all other findings.
#[derive(Debug, Default)]
pub struct Flow {
    pub(super) nodes: Vec<Node>,
    pub(super) edges: Vec<Edge>,
    pub(super) faults: Findings,
    /// An edge could not be read, so a node may only seem to be unconnected.
    pub(super) lacks_edges: bool,
    /// What parsing its expressions has left of their budget, for checking them.
    pub(super) budget_left: usize,
    /// The expression that the budget was not enough to parse, if there is one.
    pub(super) out_of_budget_at: Option<Range<usize>>,
}

/// One lookup node of a flow.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LookupUse<'a> {
    /// The node's id.
    pub node: &'a str,
    /// The service that it calls.
    pub service: &'a str,
    /// The lookup that it calls.
    pub lookup: &'a str,
    /// Where the lookup's name is written.
    pub span: Range<usize>,
}

impl Flow {
    /// The lookups that this flow calls.
    pub fn lookups(&self) -> impl Iterator<Item = LookupUse<'_>> {
        self.nodes.iter().filter_map(|node| {
            let Call { service, lookup, .. } = node.call.as_ref()?;
            Some(LookupUse {
                node: &node.id.text,
                service: &service.text,
                lookup: &lookup.text,
                span: lookup.span.clone(),
            })
        })
    }
}

#[derive(Clone, Debug)]
pub(super) struct Text {
    pub(super) text: String,
    pub(super) span: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Source,
    ServiceIn,
    Action,
    Condition,
    Mapping,
    RateLimit,
    DurableTimer,
    Lookup,
}

impl Kind {
    /// Each kind's name, and the keys that it adds to those of every node.
    pub(super) const ALL: [(Self, &str, &[&str]); 8] = [
        (Self::Source, "source", &["fields"]),
        (Self::ServiceIn, "service_in", &["fields"]),
        (Self::Action, "action", &["inputs"]),
        (Self::Condition, "condition", &["cel"]),
        (Self::Mapping, "mapping", &["outputs"]),
        (Self::RateLimit, "rate_limit", &[]),
        (Self::DurableTimer, "durable_timer", &[]),
        (Self::Lookup, "lookup", &["service", "lookup", "lookup_ref", "params"]),
    ];

    /// The named ports. The first is the default.
    pub(super) fn ports(self) -> &'static [&'static str] {
        match self {
            Self::Condition => &["true", "false"],
            Self::Lookup => &["ok", "failed"],
            _ => &[],
        }
    }
}

#[derive(Debug)]
pub(super) struct Node {
    pub(super) id: Text,
    /// `None` if it could not be read.
    pub(super) kind: Option<Kind>,
    /// What a `source` or a `service_in` adds to the record.
    pub(super) fields: Vec<(Text, Types)>,
    /// A lookup's params, a mapping's outputs, an action's inputs or a condition's expression.
    pub(super) bindings: Vec<(Text, Bound)>,
    pub(super) call: Option<Call>,
    /// A key of its could not be read, so what seems to be missing may only be misspelt.
    pub(super) is_damaged: bool,
}

#[derive(Debug)]
pub(super) struct Call {
    pub(super) service: Text,
    pub(super) lookup: Text,
    pub(super) lookup_ref: Text,
}

#[derive(Debug)]
pub(super) enum Bound {
    Field(Text),
    Cel(Expression, Range<usize>),
    /// Already reported.
    Unreadable,
}

impl Bound {
    pub(super) fn span(&self) -> Option<&Range<usize>> {
        match self {
            Self::Field(Text { span, .. }) | Self::Cel(_, span) => Some(span),
            Self::Unreadable => None,
        }
    }
}

#[derive(Debug)]
pub(super) struct Edge {
    pub(super) source: Text,
    pub(super) target: Text,
    pub(super) port: Option<Text>,
}
