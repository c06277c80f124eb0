//! The declaration suite's cases, which `cases.toml` holds and explains.

use std::fmt;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::language::Language;
use crate::parity::section::Section;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    pub name: String,
    pub rule: String,
    /// Where the contract gives that rule. A case that is open in every language has none.
    pub section: Option<Section>,
    /// The release that added the case, if that was after 0.2.0.
    pub since: Option<String>,
    contract: Requirement,
    #[serde(default = "plain_params")]
    pub params: Vec<String>,
    #[serde(default = "plain_result")]
    pub result: Vec<String>,
    rust: Spelling,
    go: Spelling,
    python: Spelling,
}

/// What the contract asks of an SDK.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Requirement {
    Accepted,
    Refused,
    /// An SDK may refuse the case. One that accepts it must declare the case's fields.
    DeclaredOrRefused,
    Open,
}

/// A case as one language writes it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Spelling {
    cannot: Option<String>,
    contract: Option<Requirement>,
    pub before: Option<String>,
    pub params: Option<String>,
    pub result: Option<String>,
    /// Attributes of the two Rust structs.
    pub on_params: Option<String>,
    pub on_result: Option<String>,
    /// Whether the Python models are defined inside a function.
    #[serde(default)]
    pub is_local: bool,
}

pub static CASES: LazyLock<Vec<Case>> = LazyLock::new(|| {
    #[derive(Deserialize)]
    struct File {
        case: Vec<Case>,
    }
    toml::from_str::<File>(include_str!("cases.toml")).expect("the tests read this file").case
});

fn plain_params() -> Vec<String> {
    vec!["id: string".to_owned()]
}

fn plain_result() -> Vec<String> {
    vec!["ok: bool".to_owned()]
}

impl Case {
    /// `None` if the language cannot spell this case.
    pub fn spelling(&self, language: Language) -> Option<&Spelling> {
        let spelling = match language {
            Language::Rust => &self.rust,
            Language::Go => &self.go,
            Language::Python => &self.python,
        };
        spelling.cannot.is_none().then_some(spelling)
    }

    pub fn requirement(&self, spelling: &Spelling) -> Requirement {
        spelling.contract.unwrap_or(self.contract)
    }

    /// The requirement in words, with any language's exception.
    pub fn contract(&self) -> String {
        let mut words = self.contract.to_string();
        for language in [Language::Rust, Language::Go, Language::Python] {
            if let Some(own) = self.spelling(language).and_then(|spelling| spelling.contract) {
                words += &format!(", {own} in {language}");
            }
        }
        words
    }
}

impl fmt::Display for Requirement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Accepted => "accepted",
            Self::Refused => "refused",
            Self::DeclaredOrRefused => "declared or refused",
            Self::Open => "open",
        })
    }
}
