//! A case of the live suite, and how a service fared in it.

use super::lookups::Lookup;
use crate::parity::section::Section;

#[derive(Clone, Copy)]
pub struct Case {
    pub name: &'static str,
    /// `None` if the contract leaves the case open.
    pub rule: Option<Rule>,
}

/// What the contract says, in our own words.
#[derive(Clone, Copy)]
pub struct Rule {
    pub section: Section,
    pub says: &'static str,
}

impl Case {
    pub const fn settled(name: &'static str, section: Section, says: &'static str) -> Self {
        Self { name, rule: Some(Rule { section, says }) }
    }
}

pub enum Verdict {
    Pass,
    /// With what was sent, and what should have come back.
    Fail(String),
    /// What the service did in an open case.
    Shown(String),
    /// The service does not have this lookup.
    Unserved(Lookup),
    /// With why there is no telling.
    Unsure(String),
}
