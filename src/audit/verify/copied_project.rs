//! Is the finding in a copy of someone else's project, which this one does not keep up?

use super::{Case, Doubt, Verifier};
use crate::code::paths::folders_around;

pub(super) fn doubt(verifier: &Verifier, case: &Case) -> Option<Doubt> {
    // Whoever ticks a task about it has made it their own.
    if case.task().is_some() {
        return None;
    }
    let copies = &verifier.comparison.inventory.copied_projects;
    let folder = folders_around(case.path).find(|folder| copies.contains(*folder))?;
    Some(Doubt::CopiedProject {
        folder: folder.to_owned(),
    })
}
