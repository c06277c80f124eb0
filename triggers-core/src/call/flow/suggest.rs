//! Guesses at misspelt names.

/// "did you mean ..?", if one of the `candidates` is a likely reading of `written`. The check words
/// its guesses with this, and an editor can do the same for a name that is typed into it.
pub fn did_you_mean<'a>(
    written: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    /// Comparing takes the square of the length, and nobody types a name this long.
    const LONGEST: usize = 128;
    let (lowercase, tolerance) = (written.to_lowercase(), (written.len() / 3).max(1));
    let plausible = candidates.into_iter().filter(|name| {
        *name != written && name.len() <= LONGEST && name.len().abs_diff(written.len()) <= tolerance
    });
    let (distance, name) = plausible
        .map(|name| (strsim::osa_distance(&lowercase, &name.to_lowercase()), name))
        .min()?;
    (distance <= tolerance).then(|| format!("did you mean {name:?}?"))
}
