//! A flow's analysis, and the order of its steps.

use std::collections::HashMap;
use std::fmt;
use std::sync::OnceLock;

use super::checked::{Checked, Contents};
use super::facts::Facts;
use super::finding::Finding;
use super::graph::Graph;
use super::model::{Flow, Node};
use super::paths;
use super::record::RecordFields;
use super::values::{Detailed, FormatClash, Use};
use super::work::{TooLarge, Work};
use crate::declare::manifest::{Declaration, Manifest};

/// A flow, with what its lookups declare and what the record holds at each node.
pub struct Analysis<'a> {
    pub(super) flow: &'a Flow,
    pub(super) manifests: &'a [Manifest],
    /// The first manifest of each service.
    pub(super) by_service: HashMap<&'a str, &'a Manifest>,
    pub(super) graph: Graph<'a>,
    /// For each node, the lookup that it calls, if that is known.
    pub(super) declarations: Vec<Option<&'a Declaration>>,
    pub(super) record: RecordFields,
    /// For each node, what reaches it; `None` if nothing can.
    pub(super) incoming: Vec<Option<Facts>>,
    /// The params and results of the flow's lookups that have details.
    pub(super) detailed: Vec<Detailed<'a>>,
    /// For each definition, what it may give its field.
    pub(super) contents: Vec<Contents>,
    /// For each node that a record can reach, each of its bindings.
    pub(super) checked: Vec<Vec<Checked<'a>>>,
    pub(super) uses: Vec<Use>,
    pub(super) format_clashes: Vec<FormatClash>,
    /// If it is set, the steps above are unfinished, and no node counts as reached.
    pub(super) too_large: Option<TooLarge>,
    pub(super) findings: OnceLock<Vec<Finding>>,
}

impl Flow {
    /// Analyses the flow against the manifests of the services that it calls. Of two manifests of
    /// one service, the first counts.
    pub fn analyze<'a>(&'a self, manifests: &'a [Manifest]) -> Analysis<'a> {
        let by_service: HashMap<_, _> =
            manifests.iter().rev().map(|manifest| (&*manifest.service, manifest)).collect();
        let mut catalog = HashMap::new();
        for (&service, manifest) in &by_service {
            let lookups = manifest.runtime_lookups.iter();
            catalog.extend(lookups.map(|lookup| ((service, &*lookup.name), lookup)));
        }
        let declaration = |node: &Node| {
            let call = node.call.as_ref()?;
            catalog.get(&(&*call.service.text, &*call.lookup.text)).copied()
        };
        let mut analysis = Analysis {
            flow: self,
            manifests,
            declarations: self.nodes.iter().map(declaration).collect(),
            by_service,
            graph: Graph::new(self),
            record: RecordFields::default(),
            incoming: Vec::new(),
            detailed: Vec::new(),
            contents: Vec::new(),
            checked: Vec::new(),
            uses: Vec::new(),
            format_clashes: Vec::new(),
            too_large: None,
            findings: OnceLock::new(),
        };
        if let Err(too_large) = analysis.run() {
            analysis.too_large = Some(too_large);
            analysis.incoming = vec![None; self.nodes.len()];
        }
        analysis
    }
}

impl Analysis<'_> {
    fn run(&mut self) -> Result<(), TooLarge> {
        if let Some(span) = &self.flow.out_of_budget_at {
            return Err(TooLarge::Expressions(span.clone()));
        }
        let work = &mut { Work::WHOLE };
        let order = self.graph.reachable_in_order();
        let mut unreached = vec![true; self.flow.nodes.len()];
        order.iter().for_each(|&node| unreached[node] = false);
        let all = order.iter().copied().chain((0..unreached.len()).filter(|&node| unreached[node]));

        self.record = RecordFields::new(self.flow, &self.declarations, all, work)?;
        self.incoming = paths::incoming(&self.graph, &self.record, &order, work)?;
        let details = self.find_details(work)?;
        self.check_contents(&order, &details, work)?;
        self.uses = self.find_uses(&details, work)?;
        self.format_clashes = self.find_format_clashes(&details, work)?;
        Ok(())
    }

    /// The one test of whether a node may use a field.
    pub(super) fn available(&self, name: &str, facts: &Facts) -> Option<usize> {
        self.record.ids.get(name).copied().filter(|&field| facts.is_available(field))
    }

    /// The definitions of `field` whose value can reach the point with these facts.
    pub(super) fn reaching(&self, field: usize, facts: &Facts) -> impl Iterator<Item = usize> {
        facts.reaching(&self.record.fields[field].definitions)
    }

    /// As [`reaching`](Self::reaching), while the analysis runs. `None` if the field is not
    /// available.
    pub(super) fn definitions_of(
        &self,
        name: &str,
        facts: &Facts,
        work: &mut Work,
    ) -> Result<Option<Vec<usize>>, TooLarge> {
        work.spend(Work::NAME)?;
        let Some(field) = self.available(name, facts) else { return Ok(None) };
        let reaching: Vec<_> = self.reaching(field, facts).collect();
        let runs = self.record.fields[field].definitions.len() / 64;
        work.spend((runs + reaching.len()) * Work::ENTRY)?;
        Ok(Some(reaching))
    }
}

impl fmt::Debug for Analysis<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Analysis").field("nodes", &self.flow.nodes.len()).finish_non_exhaustive()
    }
}
