//! Is the missing file one that the repository never holds, such as the output of a build?

use super::{Case, Doubt, Verifier};
use crate::audit::inventory::untracked::UntrackedMatcher;
use crate::text::is_listed;

/// A document may name these from a folder that the ignore files do not start from.
const OUTPUT_FOLDERS: &str = "dist node_modules .venv venv .next __generated__";

pub(super) fn doubt(verifier: &Verifier, case: &Case) -> Option<Doubt> {
    let path = case.missing_file()?;
    let lists = &verifier.comparison.inventory.untracked;
    let matcher = verifier
        .untracked
        .get_or_init(|| UntrackedMatcher::new(lists));
    if let Some(source) = matcher.keeps_out(path) {
        return Some(Doubt::Untracked { by: source.into() });
    }
    let is_output = path.split('/').any(|part| is_listed(part, OUTPUT_FOLDERS));
    is_output.then_some(Doubt::WellKnown)
}
