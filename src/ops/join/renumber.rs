//! Making room for a published catalog ahead of a merge.

use crate::catalog::Catalog;
use crate::error::{Code, Result};
use crate::merge::{self, Choices, Joined, Keeper, Mode, Sides};
use crate::ops::Workspace;
use crate::ops::join::JoinOutcome;
use crate::ops::join::mentions::report_mentions;
use crate::ops::join::repair::sound_catalog;
use crate::ops::join::sides::verified;
use crate::ops::workspace::HOW_TO_MEND;

/// Gives published records their published ids, brings back any that are missing, and moves the
/// rest past them.
pub fn renumber(ws: &Workspace, onto: &str) -> Result<JoinOutcome> {
    // A catalog outside the repository has never been published.
    ws.tracked_path()?;
    let onto = ws.repo.resolve(onto)?;
    let published = sound_catalog(ws, &onto)?;
    let (_, outcome) = ws.replace(|| {
        let own = ws.file.read()?.unwrap_or_default();
        let own = verified(Ok(own), &ws.file.name, HOW_TO_MEND)?;
        let joined = join_onto(published, own.clone())?;
        let outcome = JoinOutcome {
            joined: joined.catalog != own,
            renumbered: joined.renumbered,
            conflicts: Vec::new(),
        };
        Ok((joined.catalog, outcome))
    })?;
    let present = ws.present().ok();
    report_mentions(ws, &outcome.renumbered, Some(onto.snapshot), present);
    Ok(outcome)
}

fn join_onto(published: Catalog, own: Catalog) -> Result<Joined> {
    let sides = Sides {
        base: published.clone(),
        ours: published,
        theirs: own,
    };
    merge::join(sides, Mode::Merge, &Keeper::ours(), &Choices::default()).map_err(|conflicts| {
        let message = format!("cannot renumber: {}", conflicts[0].dispute);
        Code::Conflict.error(message, "Merge that revision instead.")
    })
}
