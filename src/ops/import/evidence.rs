//! Adding and updating the evidence of a table.

use crate::catalog::{Catalog, ClaimId, Evidence, NewEvidence, RecordId, Study, clean};
use crate::error::{Code, Result};
use crate::exchange::{Field, SheetRow};
use crate::ops::evidence::unanchored;
use crate::ops::import::Imported;

/// A row about a source that the claim has already updates that item.
pub(super) fn import_row(
    catalog: &mut Catalog,
    claim: ClaimId,
    row: SheetRow,
    imported: &mut Imported,
) -> Result<()> {
    let locator = clean("locator", row.raw(Field::Locator).unwrap_or_default())
        .map_err(|error| row.blame(Field::Locator, error))?;
    let standing = catalog.claim(claim)?.standing_evidence();
    let same_source: Vec<&Evidence> = standing
        .filter(|item| item.anchor.is_none() && item.locator == locator)
        .collect();
    let latest = same_source.last().copied();
    let mut new = read_row(row, &locator, latest)?;
    if same_source.iter().any(|old| says_the_same(old, &new)) {
        imported.unchanged += 1;
        return Ok(());
    }

    // Two rows of one table about one source are two findings of it, not a correction.
    let corrected = latest.filter(|old| !imported.has_written(RecordId::Evidence(old.id)));
    new.supersedes = corrected.map(|old| old.id);
    let is_update = new.supersedes.is_some();
    let attached = catalog.attach(claim, new);
    let id = attached.map_err(|error| row.blame(Field::Claim, error))?.id;
    if is_update {
        imported.updated.push(RecordId::Evidence(id));
    } else {
        imported.added.push(RecordId::Evidence(id));
    }
    Ok(())
}

impl Imported {
    fn has_written(&self, id: RecordId) -> bool {
        self.added.contains(&id) || self.updated.contains(&id)
    }
}

/// A column that the table lacks leaves the earlier value, where an empty cell clears it.
fn read_row(row: SheetRow, locator: &str, earlier: Option<&Evidence>) -> Result<NewEvidence> {
    let kept = |field| earlier.filter(|_| row.raw(field).is_none());
    let kept_study = |field| kept(field).map(|old| Study::of(&old.ext));

    let summary = row.text(Field::Summary).or(row.text(Field::Source));
    let kept_summary = kept(Field::Summary).map(|old| old.summary.as_str());
    let mut new = unanchored(locator, summary.or(kept_summary).unwrap_or(locator));

    let Some(stance) = row.word(Field::Stance)? else {
        let hint = "Write supports, refutes or neutral.";
        let error = Code::BadInput.error("the stance is missing", hint);
        return Err(row.blame(Field::Stance, error));
    };
    new.stance = stance;
    let kept_kind = kept(Field::Kind).map(|old| old.kind);
    new.kind = row.word(Field::Kind)?.or(kept_kind).unwrap_or(new.kind);

    let kept_tier = kept_study(Field::Tier).and_then(|study| study.tier);
    let kept_size = kept_study(Field::SampleSize).and_then(|study| study.sample_size);
    let tier = row.word(Field::Tier)?.or(kept_tier);
    let size = row.number(Field::SampleSize)?.or(kept_size);
    let study = Study::new(tier, size).map_err(|error| row.blame(Field::SampleSize, error))?;
    study.store(&mut new.ext);
    Ok(new)
}

fn says_the_same(old: &Evidence, new: &NewEvidence) -> bool {
    old.stance == new.stance
        && old.kind == new.kind
        && old.summary == new.summary
        && Study::of(&old.ext) == Study::of(&new.ext)
}
