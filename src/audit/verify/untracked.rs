//! Is the missing file one that the repository never holds, such as the output of a build?

use std::collections::HashMap;

use ignore::gitignore::Gitignore;

use super::{Case, Doubt, Verifier, is_listed};

/// A document may name these from a folder that the ignore files do not start from.
const OUTPUT_FOLDERS: &str = "dist node_modules .venv venv .next __generated__";

/// By the folder that they apply to, each with the file that it comes from.
pub(super) type Matchers = HashMap<String, Vec<(String, Gitignore)>>;

pub(super) fn doubt(verifier: &Verifier, case: &Case) -> Option<Doubt> {
    // The matcher panics on a path from the root of the disk.
    let path = case.missing_file()?.trim_start_matches('/');
    let matchers = verifier.matchers.get_or_init(|| matchers(verifier));
    let slashes = path.match_indices('/').map(|(slash, _)| slash + 1);
    for end in std::iter::once(0).chain(slashes) {
        let (folder, rest) = path.split_at(end);
        let rest = rest.trim_start_matches('/');
        for (source, matcher) in matchers.get(folder).into_iter().flatten() {
            if matcher.matched_path_or_any_parents(rest, false).is_ignore() {
                return Some(Doubt::Untracked { by: source.clone() });
            }
        }
    }
    let is_output = path.split('/').any(|part| is_listed(part, OUTPUT_FOLDERS));
    is_output.then_some(Doubt::WellKnown)
}

fn matchers(verifier: &Verifier) -> Matchers {
    let mut matchers = Matchers::new();
    for list in &verifier.comparison.inventory.untracked {
        let of_folder = matchers.entry(list.folder().into()).or_default();
        of_folder.push((list.source.clone(), list.matcher()));
    }
    matchers
}
