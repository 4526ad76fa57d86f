//! The folders that hold a copy of someone else's project, whatever they are called.

use std::collections::BTreeSet;

use crate::code::paths::{folder_of, lies_in, name_of, without_extension};
use crate::repo::ObjectId;

const LICENCE_NAMES: [&str; 3] = ["license", "licence", "copying"];
/// A folder with more of the repository's files than this is the project itself.
const MAX_PERCENT: usize = 90;

/// Those with a licence of their own. A project's packages all carry the one at its root.
pub(super) fn find(paths: &[(String, ObjectId)]) -> BTreeSet<String> {
    let licences = paths.iter().filter(|(path, _)| is_licence(path));
    let (at_root, inner): (Vec<_>, Vec<_>) = licences.partition(|(path, _)| !path.contains('/'));
    let mut folders = BTreeSet::new();
    for (path, blob) in inner {
        if !at_root.iter().any(|(_, own)| own == blob) {
            folders.insert(folder_of(path).to_owned());
        }
    }
    folders.retain(|folder| {
        let inside = paths.iter().filter(|(path, _)| lies_in(path, folder));
        100 * inside.count() <= MAX_PERCENT * paths.len()
    });
    folders
}

fn is_licence(path: &str) -> bool {
    let name = name_of(path).to_lowercase();
    let is_text = !name.contains('.') || name.ends_with(".md") || name.ends_with(".txt");
    is_text && LICENCE_NAMES.contains(&without_extension(&name))
}
