//! The sections of the lookup contract. A case is settled only if it can cite one.

use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Section {
    Declaring,
    Derived,
    RequiredParams,
    OptionalResults,
    Refusals,
    Transport,
    Limits,
}

impl Section {
    /// How its heading begins.
    pub fn heading(self) -> &'static str {
        match self {
            Self::Declaring => "Declaring a lookup",
            Self::Derived => "What is derived",
            Self::RequiredParams => "Every param is required",
            Self::OptionalResults => "An optional result field",
            Self::Refusals => "What registration refuses",
            Self::Transport => "Transport",
            Self::Limits => "Limits",
        }
    }

    /// A rule in our own words, with where to read it in the contract's.
    pub fn cite(self, rule: &str) -> String {
        format!("{rule} See \"{}\" in the contract.", self.heading())
    }
}
