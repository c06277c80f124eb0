//! Takes maps, lists and text out of the tree, and notes each place that holds something else.

use std::ops::Range;

use serde_saphyr::{Location, Spanned};

use super::json::Prepared;
use super::strays::{is_odd_space, odd_space_advice};
use super::tree::{self, Tree, Value};
use crate::call::flow::finding::{Finding, Findings, Severity};
use crate::call::flow::model::Text;
use crate::call::flow::suggest::did_you_mean;

pub(super) type Members = [(Spanned<String>, Tree)];

pub(super) struct Shapes<'a> {
    pub(super) source: &'a str,
    pub(super) prepared: &'a Prepared<'a>,
    pub(super) faults: Findings,
}

pub(super) fn get<'t>(members: &'t Members, key: &str) -> Option<&'t Tree> {
    members
        .iter()
        .find(|(name, _)| name.value == key)
        .map(|(_, value)| value)
        .filter(|value| !matches!(value.value, Value::Null))
}

impl Shapes<'_> {
    /// A fault in text that has an odd space is most likely caused by it, and nobody can see it.
    pub(super) fn into_faults(mut self) -> Findings {
        for fault in self.faults.kept.iter_mut().filter(|it| it.code != "expression_invalid") {
            let mut letters = self.source.get(fault.span.clone()).unwrap_or_default().chars();
            if let Some(space) = letters.find(|letter| is_odd_space(*letter)) {
                fault.help = Some(odd_space_advice(space));
            }
        }
        self.faults
    }

    fn span<T>(&self, value: &Spanned<T>) -> Range<usize> {
        self.in_source(value.referenced)
    }

    fn in_source(&self, location: Location) -> Range<usize> {
        self.prepared.in_original(tree::span(location))
    }

    /// A key that the author chooses: a field's name, or a binding's.
    pub(super) fn name(&mut self, key: &Spanned<String>) -> Text {
        let name = Text { text: key.value.clone(), span: self.span(key) };
        if name.text.starts_with(is_odd_space) || name.text.ends_with(is_odd_space) {
            let message = format!("the name {:?} starts or ends with a space", name.text);
            self.faults.push(Finding::error("flow_invalid", &name.span, message));
        }
        name
    }

    pub(super) fn invalid(&mut self, tree: &Tree, message: String, help: impl Into<String>) {
        let (message, help) = match &tree.value {
            Value::Tagged => {
                let message =
                    "YAML reads the `!` here as a tag and drops it, and a flow has no tags";
                (message.to_owned(), tree::QUOTE_IT.to_owned())
            }
            _ => (message, help.into()),
        };
        self.faults.push(Finding::error("flow_invalid", &self.span(tree), message).help(help));
    }

    pub(super) fn follows_double_ampersand(&self, span: &Range<usize>) -> bool {
        let before = self.source.get(..span.start).unwrap_or_default();
        let word = before.strip_suffix(' ').and_then(|before| before.rsplit([' ', '\n']).next());
        word.is_some_and(|word| word.starts_with("&&"))
    }

    /// Whether the text at `span` has no quotes, and more follows it on its line.
    pub(super) fn is_cut_short(&self, span: &Range<usize>) -> bool {
        let from = |at: usize| self.source.get(at..).unwrap_or_default();
        let follows = from(span.end).trim_start_matches(' ');
        !from(span.start).starts_with(['"', '\'']) && follows.starts_with([',', '#', '}', ']'])
    }

    pub(super) fn text(&mut self, tree: &Tree, what: &str) -> Option<Text> {
        let text = match &tree.value {
            Value::Text(text) => Some(text.as_str()),
            Value::Number => self.source.get(self.in_source(tree.defined)),
            _ => None,
        };
        let text = text.map(|text| Text { text: text.to_owned(), span: self.span(tree) });
        if text.is_none() {
            self.invalid(
                tree,
                format!("{what} must be text"),
                "give it a value, and quote it if it has brackets, braces or `: `",
            );
        }
        text
    }

    pub(super) fn list<'t>(&mut self, tree: Option<&'t Tree>, what: &str) -> &'t [Tree] {
        let Some(tree) = tree else { return &[] };
        let Value::List(items) = &tree.value else {
            self.invalid(tree, format!("{what} must be a list"), "start each item with `- `");
            return &[];
        };
        items
    }

    pub(super) fn map<'t>(
        &mut self,
        tree: &'t Tree,
        what: &str,
        example: &str,
    ) -> Option<&'t Members> {
        let Value::Map(members) = &tree.value else {
            self.invalid(tree, format!("{what} must be a map"), format!("write it as `{example}`"));
            return None;
        };
        Some(members)
    }

    /// Reports the keys that are not `known`, and says whether there were any.
    pub(super) fn has_unknown_keys<'t>(
        &mut self,
        keys: impl Iterator<Item = &'t Spanned<String>>,
        known: &[&str],
        owner: &str,
    ) -> bool {
        let mut has_any = false;
        for key in keys {
            let name = key.value.as_str();
            if known.contains(&name) || name.starts_with("x-") {
                continue;
            }
            has_any = true;
            if self.faults.is_full() {
                self.faults.omit(Severity::Error);
                continue;
            }
            let help = did_you_mean(name, known.iter().copied()).unwrap_or_else(|| {
                format!("it takes {}, and keys of your own that start with `x-`", known.join(", "))
            });
            let message = format!("{owner} has no key named {name:?}");
            self.faults.push(Finding::error("key_unknown", &self.span(key), message).help(help));
        }
        has_any
    }

    /// The text under `key`. If an unknown key may be its misspelling, its absence is no news.
    pub(super) fn required(
        &mut self,
        map: &Tree,
        members: &Members,
        key: &str,
        owner: &str,
        is_excused: bool,
    ) -> Option<Text> {
        match get(members, key) {
            Some(value) => self.text(value, &format!("`{key}`")),
            None if is_excused => None,
            None => {
                self.invalid(map, format!("{owner} has no `{key}`"), format!("add `{key}: ..`"));
                None
            }
        }
    }

    /// Whether `key`'s value is there to carry an anchor, as in `common: &common`.
    pub(super) fn holds_anchor(&self, key: &Spanned<String>) -> bool {
        let rest = self.source.get(self.in_source(key.defined).end..).unwrap_or_default();
        rest.trim_start_matches([':', ' ']).starts_with('&')
    }
}
