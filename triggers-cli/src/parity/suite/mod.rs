//! `parity suite`: writes the declaration cases as source, with a runner.

pub mod cases;
mod source;

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use crate::language::Language;
use crate::report::{Report, counted};

/// A path within the suite's folder, and the file's text.
type File = (String, String);

struct Suite {
    /// The maintainer edits these, so they are written only if they are missing.
    editable: Vec<File>,
    /// The runner and the cases.
    fixed: Vec<File>,
    how_to_run: &'static str,
}

pub fn write(language: Language, folder: &Path) -> Result<Report> {
    let spelled: Vec<_> =
        cases::CASES.iter().filter_map(|case| Some((case, case.spelling(language)?))).collect();
    let suite = match language {
        Language::Rust => source::rust(&spelled),
        Language::Go => source::go(&spelled),
        Language::Python => source::python(&spelled),
    };

    let missing = suite.editable.iter().filter(|(name, _)| !folder.join(name).exists());
    for (name, text) in missing.chain(&suite.fixed) {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder))
            .and_then(|()| fs::write(&path, text))
            .with_context(|| format!("cannot write {}", path.display()))?;
    }

    let editable: Vec<_> = suite.editable.iter().map(|(name, _)| &**name).collect();
    let mut report = Report::default();
    report.summary = format!(
        "wrote the {} that {language} can spell to {}; \
         connect your SDK in {}, and there run `{} > report.json`",
        counted(spelled.len(), "case"),
        folder.display(),
        editable.join(" and "),
        suite.how_to_run,
    );
    Ok(report)
}
