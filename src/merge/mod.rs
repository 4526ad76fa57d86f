//! Joining catalogs and comparing them. These are pure functions, and know nothing of git.
//!
//! A join first decides which records survive and what each is called, then rewrites all three
//! catalogs into those ids, and only then compares them claim by claim.

mod changes;
mod claim;
mod conflict;
mod duplicates;
mod history;
mod index;
mod keeper;
mod numbering;
mod records;

use std::collections::{HashMap, HashSet};

pub use changes::{Change, changes};
pub use conflict::{Choices, Conflict, Dispute, Side};
pub use duplicates::separate_duplicates;
pub use history::{Loss, LossKind, losses};
pub use index::{Index, RecordKey};
pub use keeper::Keeper;
pub use numbering::{FORMERLY, Renumbered};

use self::claim::Joiner;
use self::numbering::Numbering;
use crate::catalog::{Catalog, Claim, ClaimId, Identity, RecordId, Sealer};

/// Marks the joined base of a criss-cross merge. If that base equalled one side, git would skip the driver.
const INNER_MARK: &str = "virtual_merge_base";

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// Everything of theirs is wanted.
    Merge,
    /// Only what theirs adds to the base is wanted: a rebase, cherry-pick, revert or stash.
    Replay,
    /// Two merge bases are joined into one. This never conflicts, but marks what is disputed.
    Inner,
}

/// `ours` and `theirs` must have been verified, because the result is sealed.
#[derive(Clone)]
pub struct Sides {
    pub base: Catalog,
    pub ours: Catalog,
    pub theirs: Catalog,
}

pub struct Joined {
    pub catalog: Catalog,
    pub renumbered: Vec<Renumbered>,
}

/// What a person has decided about a pick that needs records which were not picked.
#[derive(Default)]
struct Selection {
    brought: HashSet<RecordKey>,
    dropped: HashSet<Identity>,
}

/// `keeper` keeps its ids, unless some of its records do not survive.
pub fn join(
    sides: Sides,
    mode: Mode,
    keeper: &Keeper,
    choices: &Choices,
) -> Result<Joined, Vec<Conflict>> {
    if choices.sides.is_empty() {
        return attempt(sides, mode, keeper, choices, &Selection::default());
    }
    let mut selection = Selection::default();
    loop {
        let conflicts = match attempt(sides.clone(), mode, keeper, choices, &selection) {
            Err(conflicts) => conflicts,
            joined => return joined,
        };
        let mut progress = false;
        for conflict in &conflicts {
            if let (Dispute::NotPicked { key, .. }, Some(claim)) =
                (&conflict.dispute, conflict.identity)
            {
                progress |= match choices.get(Some(claim)) {
                    Some(Side::Theirs) => {
                        let with_claim = [*key, RecordKey::Claim(key.claim())]
                            .map(|key| selection.brought.insert(key));
                        with_claim.contains(&true) | selection.dropped.remove(&key.claim())
                    }
                    Some(Side::Ours) => {
                        !selection.brought.contains(&RecordKey::Claim(claim))
                            && selection.dropped.insert(claim)
                    }
                    None => false,
                };
            }
        }
        if !progress {
            return Err(conflicts);
        }
    }
}

/// The base to use when the merge bases cannot be joined.
pub fn marked_as_inner(mut catalog: Catalog) -> Catalog {
    catalog.unknown.set(INNER_MARK, Some("true"));
    catalog
}

fn attempt(
    sides: Sides,
    mode: Mode,
    keeper: &Keeper,
    choices: &Choices,
    selection: &Selection,
) -> Result<Joined, Vec<Conflict>> {
    let numbering = Numbering::new(&sides, mode, keeper, selection);
    let Sides {
        base,
        mut ours,
        mut theirs,
    } = numbering.apply(sides);
    let mut joiner = Joiner {
        mode,
        choices,
        numbering: &numbering,
        conflicts: Vec::new(),
    };
    let by_id = |claims: Vec<Claim>| -> HashMap<ClaimId, Claim> {
        claims.into_iter().map(|claim| (claim.id, claim)).collect()
    };
    let [old, mut our, mut their] = [
        base.claims,
        std::mem::take(&mut ours.claims),
        std::mem::take(&mut theirs.claims),
    ]
    .map(by_id);
    their.retain(|id, _| {
        !selection
            .dropped
            .contains(&numbering.key(RecordId::Claim(*id)).claim())
    });

    let mut ids: Vec<ClaimId> = our.keys().chain(their.keys()).copied().collect();
    ids.sort_unstable();
    ids.dedup();
    let (mut claims, mut parents) = (Vec::new(), HashMap::new());
    for id in ids {
        let (our, their) = (our.remove(&id), their.remove(&id));
        if let (Some(our), Some(their)) = (&our, &their)
            && our.derived_from != their.derived_from
        {
            parents.insert(id, [our.derived_from.clone(), their.derived_from.clone()]);
        }
        claims.extend(joiner.join(old.get(&id), our, their));
    }
    joiner.break_cycles(&mut claims, &parents);
    let unknown = joiner.properties(None, Some(&base.unknown), &ours.unknown, &theirs.unknown);
    if !joiner.conflicts.is_empty() {
        return Err(joiner.conflicts);
    }

    let [next_claim_seq, next_evidence_seq] = numbering.counters;
    let mut catalog = Catalog {
        next_claim_seq,
        next_evidence_seq,
        claims,
        unknown,
        ..numbering.keeper.pick(ours, theirs)
    };
    catalog.reseal(Sealer::Merger);
    let catalog = if mode == Mode::Inner {
        marked_as_inner(catalog)
    } else {
        catalog
    };
    Ok(Joined {
        catalog,
        renumbered: numbering.renumbered,
    })
}
