//! `--flows`: what a change of manifests does to flows, by running the release check on both.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result, ensure};
use triggers_core::Manifest;
use triggers_core::flow::{Severity, ValueUse};
use triggers_core::manifest::FieldDetails;

use super::change::Change;
use super::details;
use super::manifest::registered;
use super::rules::{self, Rule};
use super::verdict::Judged;
use crate::flow::FlowFile;
use crate::half::Half;

/// The changes after which no call that was released before them works.
const FATAL: [Rule; 6] = [
    rules::SERVICE_REMOVED,
    rules::LOOKUP_REMOVED,
    rules::PARAM_ADDED,
    rules::RESULT_NOW_OPTIONAL,
    rules::REQUIRED_RESULT_REMOVED,
    rules::DECLARED_TYPE_CHANGED,
];

/// The release check gives these for a value that an enum lacks. It may never have had it, in a
/// manifest that did not list its values, so a flow's uses of values are compared instead.
const UNKNOWN_VALUE: [&str; 2] = ["lookup_param_value_unknown", "lookup_result_value_unknown"];

/// The manifests on each side, and the reason why a service, or one lookup of it, will fail.
#[derive(Default)]
pub struct Services {
    pub old: Vec<Manifest>,
    pub new: Vec<Manifest>,
    fatal: HashMap<(String, Option<String>), String>,
}

impl Services {
    pub fn note(&mut self, service: &str, Change { rule, place, message, .. }: &Change) {
        if FATAL.contains(rule) {
            let lookup = place.split('.').next().filter(|_| *rule != rules::SERVICE_REMOVED);
            self.fatal
                .entry((service.to_owned(), lookup.map(str::to_owned)))
                .or_insert_with(|| message.to_owned());
        }
    }

    /// Whether any service would register another manifest than it did.
    pub fn reregisters(&self) -> bool {
        !self.old.iter().map(registered).eq(self.new.iter().map(registered))
    }

    /// Flows call a service by its name, so a manifest without one is given `name`.
    pub fn name_the_unnamed(&mut self, name: Option<&str>) -> Result<()> {
        for side in [&mut self.old, &mut self.new] {
            let mut unnamed = side.iter_mut().filter(|manifest| manifest.service.is_empty());
            let Some(manifest) = unnamed.next() else { continue };
            let name =
                name.context("the manifest does not name its service; add --service NAME")?;
            manifest.service = name.to_owned();
            ensure!(
                unnamed.next().is_none(),
                "several manifests do not name their service; compare them one at a time"
            );
        }
        let fatal = std::mem::take(&mut self.fatal).into_iter();
        for ((service, lookup), reason) in fatal {
            let service =
                if service.is_empty() { name.unwrap_or_default().into() } else { service };
            self.fatal.insert((service, lookup), reason);
        }
        Ok(())
    }

    pub fn effects_on(&self, FlowFile { source, flow }: &FlowFile) -> Vec<Judged> {
        let judged = |rule, node: &str, span, message| Judged {
            rule,
            place: format!("{}:{node}", source.name),
            message,
            location: Some(source.locate(span)),
        };
        let mut effects = Vec::new();
        for call in flow.lookups() {
            let reason = [None, Some(call.lookup.to_owned())]
                .into_iter()
                .find_map(|lookup| self.fatal.get(&(call.service.to_owned(), lookup)));
            effects.extend(reason.map(|reason| {
                judged(
                    rules::FLOW_WOULD_FAIL,
                    call.node,
                    call.span,
                    format!("node {:?} of {} would fail: {reason}", call.node, source.name),
                )
            }));
        }
        // What else the check says of a flow that fails follows from that.
        if !effects.is_empty() {
            return effects;
        }
        let after = flow.analyze(&self.new);
        let (was, is) = (flow.analyze(&self.old).findings(), after.findings());
        let too_large = was.iter().chain(&is).find(|finding| finding.code == "flow_too_large");
        if let Some(finding) = too_large.filter(|_| self.old != self.new) {
            let message = format!("{} cannot be checked: {}", source.name, finding.message);
            return vec![judged(rules::CHANGE_UNJUDGED, "", finding.span.clone(), message)];
        }
        for used in after.value_uses().into_iter().filter(|used| self.is_gone(used)) {
            let ValueUse { node, span, lookup, field, is_param, value, .. } = used;
            let effect = if is_param {
                format!(
                    "binds {value} to param {field:?} of {lookup:?}, which no longer accepts it \
                     with that meaning"
                )
            } else {
                format!(
                    "compares result {field:?} of {lookup:?} with {value}, which it no longer has \
                     with that meaning"
                )
            };
            let message = format!("node {node:?} of {} {effect}", source.name);
            effects.push(judged(rules::FLOW_WOULD_FAIL, node, span, message));
        }
        let known: HashSet<_> = was.into_iter().map(|it| (it.span, it.message)).collect();
        for finding in is {
            if finding.severity == Severity::Error
                && !UNKNOWN_VALUE.contains(&finding.code)
                && !known.contains(&(finding.span.clone(), finding.message.clone()))
            {
                let (rule, effect) = match finding.code {
                    "lookup_result_field_collision" => {
                        (rules::FLOW_COLLISION, "has a new collision")
                    }
                    "field_unavailable" => (rules::FLOW_WOULD_FAIL, "would lose a field"),
                    "lookup_param_format_mismatch" => {
                        (rules::FLOW_WOULD_FAIL, "would send a wrong value")
                    }
                    _ => (rules::FLOW_UNRELEASABLE, "could not be released again"),
                };
                let message =
                    format!("{} {effect}: [{}] {}", source.name, finding.code, finding.message);
                effects.push(judged(
                    rule,
                    finding.node.as_deref().unwrap_or_default(),
                    finding.span,
                    message,
                ));
            }
        }
        effects
    }

    fn is_gone(&self, used: &ValueUse<'_>) -> bool {
        let half = if used.is_param { Half::Params } else { Half::Result };
        let [old, new] = [&self.old, &self.new]
            .map(|side| side.iter().find(|manifest| manifest.service == used.service));
        // A manifest with no details at all says nothing about any field's values.
        let (Some(old), Some(new)) = (old.filter(|old| !old.field_details.is_empty()), new) else {
            return false;
        };
        let plain = FieldDetails::default();
        let [old, new] =
            [old, new].map(|side| half.details(side, used.lookup, used.field).unwrap_or(&plain));
        details::is_gone(half, &used.value, old, new)
    }
}
