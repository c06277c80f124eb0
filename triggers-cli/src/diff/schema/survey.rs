//! What must be known of all the files before any one schema is read: drafts and dynamic anchors.

use foldhash::HashMap;
use referencing::Draft;
use serde_json::Value;

use super::Files;
use super::keywords::Dialect;
use crate::files::ValueId;

#[derive(Default)]
pub struct Survey<'a> {
    /// For each object. An embedded resource may name another draft than the file around it.
    pub dialects: HashMap<ValueId, Dialect>,
    /// How many times each dynamic anchor is declared, on the two sides together.
    pub anchors: HashMap<&'a str, usize>,
    pub are_identical: bool,
}

impl<'a> Survey<'a> {
    pub fn of(old: &Files<'a>, new: &Files<'a>) -> Self {
        let mut survey = Self::default();
        old.values().chain(new.values()).for_each(|file| survey.visit(file, Dialect(None)));
        survey.are_identical = !survey.anchors.is_empty() && old == new;
        survey
    }

    fn visit(&mut self, value: &'a Value, mut dialect: Dialect) {
        if value.is_object() {
            if value["$schema"].is_string() {
                let draft = Draft::default().detect(value);
                dialect = Dialect((draft <= Draft::Draft202012).then_some(draft));
            }
            self.dialects.insert(ValueId::of(value), dialect);
            let recursive = (value["$recursiveAnchor"] == true).then_some("");
            if let Some(anchor) = value["$dynamicAnchor"].as_str().or(recursive) {
                *self.anchors.entry(anchor).or_default() += 1;
            }
        }
        let members = value.as_object().into_iter().flat_map(|members| members.values());
        for child in members.chain(value.as_array().into_iter().flatten()) {
            self.visit(child, dialect);
        }
    }
}
