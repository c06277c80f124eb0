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
    // A name that needs no change has the first claim to its identifier.
    let mut order: Vec<_> = (0..names.len()).collect();
    order.sort_by_cached_key(|&index| style(&words(names[index], noun)) != names[index]);

    let mut identifiers = vec![String::new(); names.len()];
    let (mut taken, mut last_numbers) = (HashSet::new(), HashMap::new());
    for index in order {
        let words = words(names[index], noun);
        let mut identifier = style(&words);
        let number = last_numbers.entry(identifier.clone()).or_insert(1);
        while !taken.insert(identifier.clone()) {
            *number += 1;
            identifier = style(&format!("{words}_{number}"));
        }
        identifiers[index] = identifier;
    }
    identifiers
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
