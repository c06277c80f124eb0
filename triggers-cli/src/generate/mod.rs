//! `triggers generate`.

mod comment;
mod fields;
mod go;
mod names;
mod python;
mod rust;

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use triggers_core::Manifest;
use triggers_core::manifest::{Declaration, Field};

use self::fields::detailed_fields;
use crate::files::{self, Source};
use crate::language::Language;
use crate::report::{Finding, Report, Severity};
use crate::wire_names::{fits_a_go_tag, is_snake_case};

const GO_TAG_RULE: &str = "a name must fit in Go's `json` tag, which holds only letters, decimal \
    digits and some ASCII punctuation";

/// Print a manifest's lookups as types, to port a service or to call one
#[derive(clap::Args)]
#[command(after_help = "Example:\n  triggers generate rust players.json > src/lookups.rs")]
pub struct Generate {
    language: Language,
    /// A manifest from any SDK
    manifest: PathBuf,
    /// The service's name, if the manifest does not give it. With a name, Rust also gets the trait
    #[arg(long, value_name = "NAME")]
    service: Option<String>,
}

impl Generate {
    pub fn run(self) -> Result<Report> {
        let source = Source::read(&self.manifest)?;
        let mut manifest = source.manifest()?;
        if let Some(given) = self.service {
            let own = &manifest.service;
            ensure!(
                own.is_empty() || *own == given,
                "{} is the manifest of service {own:?}, and not of {given:?}; correct the name",
                source.name
            );
            manifest.service = given;
        }
        let problems = problems(&manifest, self.language);
        if !problems.is_empty() {
            let message = format!("{} cannot be declared in {}", source.name, self.language);
            bail!(problems.into_iter().fold(Finding::failure(message), Finding::help));
        }

        // A service's name is safe in a comment, since it has passed the contract's rule.
        let service = match &*manifest.service {
            "" => "one service".to_owned(),
            name => format!("the `{name}` service"),
        };
        let mut report = Report::default();
        report.document = Some(match self.language {
            Language::Rust => rust::module(&service, &manifest),
            Language::Go => go::package(&service, &manifest),
            Language::Python => python::module(&service, &manifest),
        });
        let warning = |message| Finding::new(Severity::Warning, "key_left_out", message);
        report.findings.extend(left_out(&manifest, self.language).into_iter().map(warning));
        Ok(report)
    }
}

/// What the manifest says, and the code does not.
fn left_out(manifest: &Manifest, language: Language) -> Vec<String> {
    let mut messages = Vec::new();
    for lookup in &manifest.runtime_lookups {
        let mut keys = lookup.extra.keys().chain(fields(lookup).flat_map(|f| f.extra.keys()));
        if let Some(key) = keys.next() {
            messages.push(format!(
                "lookup {:?} has keys that no type can declare, such as {key:?}; they are left out",
                lookup.name
            ));
        }
    }
    for (lookup, half, field, details) in detailed_fields(manifest) {
        let is_lost = language == Language::Rust && !rust::can_declare(field, half, details);
        if is_lost || !details.extra.is_empty() {
            messages.push(format!(
                "the field {:?} of lookup {lookup:?} has details that no generated type can \
                 declare; they are left out",
                field.name
            ));
        }
    }
    messages
}

/// Why no program in `language` would derive this manifest.
fn problems(manifest: &Manifest, language: Language) -> Vec<String> {
    let mut problems: Vec<_> = files::violations(manifest).iter().map(|v| v.to_string()).collect();
    let (is_allowed, rule): (fn(&str) -> bool, _) = match language {
        Language::Python => (is_snake_case, "Python's SDK takes only snake_case"),
        Language::Rust | Language::Go => (fits_a_go_tag, GO_TAG_RULE),
    };
    for lookup in &manifest.runtime_lookups {
        for Field { name, .. } in fields(lookup).filter(|field| !is_allowed(&field.name)) {
            let lookup = &lookup.name;
            problems.push(format!("lookup {lookup:?} has a field {name:?}, but {rule}; rename it"));
        }
    }
    // A param and a result may have the same name.
    let mut seen = HashSet::new();
    problems.retain(|problem| seen.insert(problem.clone()));
    problems
}

fn fields(lookup: &Declaration) -> impl Iterator<Item = &Field> {
    lookup.params.iter().chain(&lookup.result_fields)
}
