//! Finds each constant that a flow binds to an enum param, or compares with an enum result.

use std::collections::BTreeMap;
use std::mem;
use std::ops::Range;

use triggers_cel::{Comparison, Origin};

use super::analysis::Analysis;
use super::values::{Constant, Fit, NodeDetails, Use, Values};
use super::work::{TooLarge, Work};

/// A constant that a flow binds to an enum param, or compares with an enum result.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ValueUse<'a> {
    /// The id of the node that binds or compares it.
    pub node: &'a str,
    /// Where that binding is written.
    pub span: Range<usize>,
    /// The service that declares the enum.
    pub service: &'a str,
    /// The lookup that declares it.
    pub lookup: &'a str,
    /// The name of the param or the result, as the lookup declares it.
    pub field: &'a str,
    /// Otherwise the field is a result.
    pub is_param: bool,
    /// The constant: a string or an int.
    pub value: serde_json::Value,
}

/// The uses of one binding. A constant that it repeats is one use.
type Found = BTreeMap<(Constant, Vec<usize>), Fit>;

impl<'a> Analysis<'a> {
    /// Every use of an enum's value, whether or not the enum has it. That includes a constant or a
    /// result that a mapping passes on. It tells which flows a change to an enum would affect.
    pub fn value_uses(&self) -> Vec<ValueUse<'a>> {
        let mut all = Vec::new();
        for Use { node, span, value, enums, .. } in &self.uses {
            all.extend(enums.iter().map(|&place| &self.detailed[place]).map(|it| ValueUse {
                node: &self.flow.nodes[*node].id.text,
                span: span.clone(),
                service: it.service,
                lookup: it.lookup,
                field: it.field,
                is_param: it.is_param,
                value: value.to_json(),
            }));
        }
        all
    }

    pub(super) fn find_uses(
        &self,
        details: &[NodeDetails<'_>],
        work: &mut Work,
    ) -> Result<Vec<Use>, TooLarge> {
        let has_enum_result = self.detailed.iter().any(|it| it.is_enum() && !it.is_param);
        let mut uses = Vec::new();
        for (node, all_checked) in self.checked.iter().enumerate() {
            for ((name, bound), checked) in self.flow.nodes[node].bindings.iter().zip(all_checked) {
                let Some(span) = bound.span() else { continue };
                let mut found = Found::new();
                let param = details[node].param(&name.text);
                if let Some(param) = param.filter(|&param| self.detailed[param].is_enum()) {
                    let mut values = Vec::new();
                    for origin in checked.origins(bound) {
                        values.push(self.with_results_listed(origin, node, work)?);
                    }
                    let accepts = |value: &Constant| self.detailed[param].allows(value);
                    judge(values, &[param], accepts, &mut found, work)?;
                }
                if has_enum_result && let Some(Ok(program)) = &checked.program {
                    for comparison in program.comparisons() {
                        self.judge_comparison(&comparison, node, &mut found, work)?;
                    }
                }
                let as_use =
                    |((value, enums), fit)| Use { node, span: span.clone(), value, enums, fit };
                uses.extend(found.into_iter().map(as_use));
            }
        }
        Ok(uses)
    }

    fn judge_comparison(
        &self,
        Comparison { left, right, is_in, .. }: &Comparison<'_>,
        node: usize,
        found: &mut Found,
        work: &mut Work,
    ) -> Result<(), TooLarge> {
        for (subject, other, are_items) in [(left, right, *is_in), (right, left, false)] {
            let values = self.values_of(subject, node, work)?;
            let results = || values.results.iter().map(|&result| (result, &self.detailed[result]));
            let enums: Vec<_> =
                results().filter(|(_, it)| it.is_enum()).map(|(at, _)| at).collect();
            if enums.is_empty() {
                continue;
            }
            // In `tier == (other == null ? "none" : other)`, the default may match nothing.
            let others = self.values_of(other, node, work)?;
            let is_a_default = !are_items && (others.has_others || !others.results.is_empty());
            let may_have = |value: &Constant| {
                is_a_default
                    || values.has_others
                    || values.constants.contains(value)
                    || results().any(|(_, result)| result.allows(value))
            };
            let mut candidates = Vec::new();
            for &origin in other {
                let values = self.values_of(&[origin], node, work)?;
                match origin {
                    // Each item is compared, so one that is right does not excuse another.
                    Origin::ItemOf(_) => {
                        candidates.extend(values.constants.into_iter().map(Values::of))
                    }
                    _ => candidates.push(values),
                }
            }
            judge(candidates, &enums, may_have, found, work)?;
        }
        Ok(())
    }

    /// The values of `origin`, with each enum result written out as the constants that it sends.
    fn with_results_listed(
        &self,
        origin: Origin<'_>,
        node: usize,
        work: &mut Work,
    ) -> Result<Values, TooLarge> {
        let mut values = self.values_of(&[origin], node, work)?;
        for result in mem::take(&mut values.results) {
            let result = &self.detailed[result];
            work.spend(result.listed.len() * Work::ENTRY)?;
            result.listed.iter().for_each(|constant| values.add_constant(constant));
            values.has_others |= !result.is_closed();
        }
        Ok(values)
    }
}

/// Notes each constant among the candidates as a use of these enums.
fn judge(
    candidates: Vec<Values>,
    enums: &[usize],
    is_right: impl Fn(&Constant) -> bool,
    found: &mut Found,
    work: &mut Work,
) -> Result<(), TooLarge> {
    for values in candidates {
        work.spend(values.constants.iter().map(Constant::cost).sum::<usize>() * enums.len())?;
        let may_be_right = values.has_others
            || !values.results.is_empty()
            || values.constants.iter().any(&is_right);
        for value in values.constants {
            let fit = match (is_right(&value), may_be_right) {
                (true, _) => Fit::Possible,
                (false, true) => Fit::WrongOnSomePaths,
                (false, false) => Fit::Wrong,
            };
            let worst = found.entry((value, enums.to_vec())).or_insert(fit);
            *worst = fit.max(*worst);
        }
    }
    Ok(())
}
