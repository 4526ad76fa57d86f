//! What every join does: read and verify its sides, see whose ids stay, and settle conflicts.

use std::borrow::Cow;

use crate::catalog::{Catalog, Stamp, keep_first};
use crate::error::{Code, Result};
use crate::merge::{self, Choices, Keeper, Mode, Sides};
use crate::ops::Workspace;
use crate::ops::join::{Attempt, Decide};
use crate::repo::ObjectId;

const MEND_THAT_SIDE: &str =
    "Abort the merge, run `git claims verify` on that side and mend it, then merge again.";

/// The three files of a join. An absent one is empty.
pub(super) struct SideBytes {
    pub base: Vec<u8>,
    pub ours: Vec<u8>,
    pub theirs: Vec<u8>,
}

impl SideBytes {
    pub fn parse(&self, mode: Mode) -> Result<Sides> {
        let side = |bytes, name| verified(parse_or_empty(bytes, name), name, MEND_THAT_SIDE);
        let (base, (ours, theirs)) = rayon::join(
            || parse_or_empty(&self.base, "the merge base"),
            || rayon::join(|| side(&self.ours, "ours"), || side(&self.theirs, "theirs")),
        );
        // A merge can do without its base, and a replay cannot.
        let base = if mode == Mode::Replay {
            base.or_else(|error| Catalog::parse_loosely(&self.base).ok_or(error))?
        } else {
            base.unwrap_or_default()
        };
        Ok(Sides {
            base,
            ours: ours?,
            theirs: theirs?,
        })
    }

    /// Which of `sides` was parsed from these very bytes.
    fn parsed_as<'s>(&self, bytes: &[u8], sides: &'s Sides) -> Option<&'s Catalog> {
        if bytes == self.base {
            Some(&sides.base)
        } else if bytes == self.ours {
            Some(&sides.ours)
        } else if bytes == self.theirs {
            Some(&sides.theirs)
        } else {
            None
        }
    }
}

fn parse_or_empty(bytes: &[u8], name: &str) -> Result<Catalog> {
    if bytes.is_empty() {
        return Ok(Catalog::default());
    }
    Catalog::parse(bytes, name)
}

/// A side is only as good as its seals, since the result gets new ones.
pub(super) fn verified(catalog: Result<Catalog>, name: &str, hint: &str) -> Result<Catalog> {
    let catalog = catalog.map_err(|error| error.with_hint(hint))?;
    if let Some(problem) = catalog.problems().first() {
        let message = format!("cannot join the catalogs: in {name}, {problem}");
        return Err(Code::BrokenSeal.error(message, hint));
    }
    Ok(catalog)
}

/// Whose ids stay, going by what the default branches have published.
///
/// A published catalog is usually one of the sides, so `known` spares parsing it again.
pub(super) fn keeper(ws: &Workspace, sides: &Sides, known: Option<&SideBytes>) -> Result<Keeper> {
    let mut blobs: Vec<ObjectId> = Vec::new();
    for (_, tip) in ws.repo.default_branches()? {
        if let Ok(Some(blob)) = ws.catalog_blob(tip.snapshot) {
            blobs.push(blob);
        }
    }
    keep_first(&mut blobs);
    let published = blobs.into_iter().filter_map(|blob| {
        let bytes = ws.repo.blob(blob).ok()?;
        match known.and_then(|known| known.parsed_as(&bytes, sides)) {
            Some(side) => Some(Cow::Borrowed(side)),
            None => Catalog::parse(&bytes, "").ok().map(Cow::Owned),
        }
    });
    Ok(Keeper::choose(&sides.ours, &sides.theirs, published))
}

/// Asks about each claim in conflict until none is left, or no new answer comes.
pub(super) fn settle(
    ws: &Workspace,
    sides: &Sides,
    mode: Mode,
    keeper: &Keeper,
    decide: Decide,
) -> Result<Attempt> {
    let mut choices = Choices::default();
    loop {
        let conflicts = match merge::join(sides.clone(), mode, keeper, &choices) {
            Ok(joined) => return Ok(Ok(joined)),
            Err(conflicts) => conflicts,
        };
        let answered_before = choices.sides.len();
        for of_claim in conflicts.chunk_by(|a, b| a.identity == b.identity) {
            let identity = of_claim[0].identity;
            if !choices.sides.contains_key(&identity)
                && let Some(side) = decide(of_claim)
            {
                choices.sides.insert(identity, side);
            }
        }
        if choices.sides.len() == answered_before {
            return Ok(Err(conflicts));
        }
        choices.settler = Some((ws.auditor(None)?, Stamp::now()));
    }
}
