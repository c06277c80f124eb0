//! `--against`: a file that is new at its path may be an old one that has moved. Taken for new, it
//! would be compatible whatever had changed in it.

mod likeness;
mod origin;

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use anyhow::Result;
use serde::Serialize;

use self::likeness::Outline;
use self::origin::{Gone, Origins};
use crate::files::git::{Checkout, join};
use crate::files::{Snapshot, Source};

/// Both paths are from the top of the checkout.
#[derive(Serialize)]
pub struct Move {
    pub from: String,
    pub to: String,
}

/// The two sides of `path`, which is a file or a folder.
pub struct Sides<'a> {
    pub path: &'a str,
    pub old: &'a mut Snapshot,
    pub new: &'a Snapshot,
}

/// Adds to the old side what each new file was before it moved.
pub fn follow(checkout: &Checkout, commit: &str, sides: Sides<'_>) -> Result<Vec<Move>> {
    let Sides { path, old, new } = sides;
    let unpaired: Vec<_> = new.iter().filter(|(name, _)| !old.contains_key(*name)).collect();
    if unpaired.is_empty() {
        return Ok(Vec::new());
    }
    let extension = Path::new(path).extension().filter(|_| new.contains_key(""));
    let gone = gone_files(checkout, commit, |file| {
        let ending = Path::new(file).extension();
        ending.is_some_and(|ending| ending.eq_ignore_ascii_case("json"))
            || (new.contains_key("") && ending == extension)
    })?;
    if gone.is_empty() {
        return Ok(Vec::new());
    }

    let is_new_folder = old.is_empty() && !new.contains_key("");
    let origins = Origins::new(&gone, unpaired.iter().map(|(name, _)| name.as_str()));
    let mut moves = Vec::new();
    for (name, source) in unpaired {
        let Some(outline) = Outline::of(source) else { continue };
        let to = join(path, name);
        let Some(origin) = origins.of(&to, &outline)? else { continue };
        // Within a folder, manifests are paired by their service, whatever their files are called.
        if !(outline.is_manifest && within(path, &origin.path).is_some()) {
            old.insert(name.clone(), origin.source.clone());
            moves.push(Move { from: origin.path.clone(), to });
        }
    }
    if is_new_folder && let Some(folder) = former_folder(path, &moves) {
        add_left_behind(folder, &gone, &moves, old);
    }
    Ok(moves)
}

fn gone_files(
    checkout: &Checkout,
    commit: &str,
    is_wanted: impl Fn(&str) -> bool,
) -> Result<Vec<Gone>> {
    let mut renames = checkout.renames_since(commit)?;
    let files =
        checkout.changed_since(commit, |file| is_wanted(file) || renames.contains_key(file))?;
    let gone = files.into_iter().filter_map(|(path, source)| {
        let (outline, now) = (Outline::of(&source)?, checkout.0.join(&path));
        let is_replaced = now.is_file() && !now.is_symlink();
        if is_replaced && !has_lost_identity(&outline, &now) {
            return None;
        }
        Some(Gone { outline, is_replaced, went_to: renames.remove(&path), path, source })
    });
    Ok(gone.collect())
}

/// Whether the file at `path` is no longer the service or the `$id` that it was.
fn has_lost_identity(was: &Outline, path: &Path) -> bool {
    let now = || Outline::of(&Source::read(path).ok()?);
    was.identity.is_some() && !now().is_some_and(|now| now.has_identity_of(was))
}

/// The name of `file` within `folder`, if it is there.
fn within<'a>(folder: &str, file: &'a str) -> Option<&'a str> {
    if folder.is_empty() { Some(file) } else { file.strip_prefix(folder)?.strip_prefix('/') }
}

/// The folder that most of the files of `folder` came from, under the same names.
fn former_folder<'a>(folder: &str, moves: &'a [Move]) -> Option<&'a str> {
    let mut counts = BTreeMap::<_, usize>::new();
    for Move { from, to } in moves {
        let depth = within(folder, to)?.split('/').count();
        let former = from.rsplitn(depth + 1, '/').nth(depth).unwrap_or_default();
        *counts.entry(former).or_default() += 1;
    }
    counts.into_iter().max_by_key(|(_, count)| *count).map(|(former, _)| former)
}

/// A file that was dropped as its folder moved is still a file that is removed.
fn add_left_behind(folder: &str, gone: &[Gone], moves: &[Move], old: &mut Snapshot) {
    let moved: HashSet<_> = moves.iter().map(|it| &it.from).collect();
    for file in gone {
        let is_dropped = !file.is_replaced && file.went_to.is_none() && !moved.contains(&file.path);
        if is_dropped
            && file.outline.is_a_contract
            && let Some(name) = within(folder, &file.path)
        {
            old.entry(name.to_owned()).or_insert_with(|| file.source.clone());
        }
    }
}
