//! Could the missing name be in a file that was too large to read, or is not in this clone?

use super::{Case, Doubt, Verifier};
use crate::audit::resolve::NameKind;
use crate::syntax::Language;

pub(super) fn doubt(verifier: &Verifier, case: &Case) -> Option<Doubt> {
    let kind = case.missing?.kind;
    let may_hold_it = |path: &&String| match kind {
        NameKind::File => false,
        // As in `Makefile` and `justfile`.
        NameKind::Script => path.ends_with("package.json") || path.ends_with("file"),
        _ => Language::of(path).is_some(),
    };
    let mut unread = verifier.comparison.inventory.unread.iter();
    let path = unread.find(may_hold_it)?.clone();
    Some(Doubt::Unread { path })
}
