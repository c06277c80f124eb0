//! Turns wire names into identifiers that are valid, and that differ from each other.

use std::collections::{HashMap, HashSet};

use heck::ToSnakeCase;

/// A longer identifier is cut, so that every line fits its formatter's width.
const LONGEST: usize = 40;

/// One identifier for each of `names`, in their order.
///
/// `style` gets ASCII words in snake_case, and gives a valid identifier. `noun` goes before a name
/// that does not start with a letter. Where two names give one identifier, a number is added.
pub(super) fn identifiers<'a>(
    names: impl Iterator<Item = &'a str>,
    noun: &str,
    style: impl Fn(&str) -> String,
) -> Vec<String> {
    let names: Vec<_> = names.collect();
    // A name that needs no change keeps it. No other identifier is among the names, since Pydantic
    // reads a field by its identifier as well as by its name.
    let mut scope = Names::besides(names.iter().map(|&name| name.to_owned()));
    let identifier = |name: &str| {
        let needs_no_change = style(&words(name, noun)) == name;
        if needs_no_change { name.to_owned() } else { scope.claim(name, noun, &style) }
    };
    names.into_iter().map(identifier).collect()
}

/// The identifiers of one scope.
pub(super) struct Names {
    taken: HashSet<String>,
    /// Where to go on counting, so that many names that collide do not take quadratic time.
    last_numbers: HashMap<String, usize>,
}

impl Names {
    pub fn besides(taken: impl IntoIterator<Item = String>) -> Self {
        Self { taken: taken.into_iter().collect(), last_numbers: HashMap::new() }
    }

    pub fn reserve(&mut self, identifiers: impl IntoIterator<Item = String>) {
        self.taken.extend(identifiers);
    }

    /// A new identifier for `name`, made as [`identifiers`] makes one.
    pub fn claim(&mut self, name: &str, noun: &str, style: impl Fn(&str) -> String) -> String {
        let words = words(name, noun);
        let mut identifier = style(&words);
        let number = self.last_numbers.entry(identifier.clone()).or_insert(1);
        while !self.taken.insert(identifier.clone()) {
            *number += 1;
            identifier = style(&format!("{words}_{number}"));
        }
        identifier
    }
}

fn words(name: &str, noun: &str) -> String {
    let mut words = name.replace(|letter: char| !letter.is_ascii(), "_").to_snake_case();
    if !words.starts_with(|first: char| first.is_ascii_alphabetic()) {
        words = format!("{noun}_{words}");
    }
    words.truncate(LONGEST);
    words.trim_end_matches('_').to_owned()
}

/// Whether `word` is among `words`, which have spaces between them.
pub(super) fn is_among(word: &str, words: &str) -> bool {
    words.split_whitespace().any(|other| other == word)
}
