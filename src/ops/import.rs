//! Bringing in claims from tables. It is all or nothing, and a second import updates what the first one added.

use std::cell::LazyCell;
use std::collections::HashMap;
use std::path::PathBuf;

use serde::Serialize;

use super::Workspace;
use super::claims::set_source;
use crate::anchor::Pinner;
use crate::catalog::*;
use crate::error::{Code, Result};
use crate::exchange::{Field, Sheet, SheetRow, list_cell};
use crate::text::counted;

/// On a claim: the user's own id for it.
pub const KEY: Key<String> = Key::new("key");

#[derive(Default, Serialize)]
pub struct Imported {
    pub dry_run: bool,
    pub added: Vec<RecordId>,
    pub updated: Vec<RecordId>,
    pub unchanged: usize,
}

pub fn import(
    ws: &Workspace,
    files: &[PathBuf],
    mapping: &[(Field, String)],
    dry_run: bool,
) -> Result<Imported> {
    let sheets = files
        .iter()
        .map(|file| Sheet::read(file, mapping))
        .collect::<Result<Vec<_>>>()?;
    for sheet in &sheets {
        if !sheet.ignored.is_empty() {
            ws.hint(format!(
                "{}: these columns were not read: {}. Use --map FIELD=HEADER for any that you need.",
                sheet.name,
                sheet.ignored.join(", ")
            ));
        }
        if sheet.left_out > 0 {
            ws.hint(format!(
                "{}: left out {} that are headings or inactive.",
                sheet.name,
                counted(sheet.left_out, "row")
            ));
        }
    }
    let rows = |evidence| {
        sheets
            .iter()
            .filter(move |sheet| sheet.is_evidence() == evidence)
            .flat_map(Sheet::rows)
    };
    let apply = |catalog: &mut Catalog| {
        let mut imported = Imported {
            dry_run,
            ..Imported::default()
        };
        let names = claims(ws, catalog, &rows(false).collect::<Vec<_>>(), &mut imported)?;
        rows(true).try_for_each(|row| {
            super::evidence::import_row(
                catalog,
                names.claim(
                    row,
                    Field::Claim,
                    row.text(Field::Claim).unwrap_or_default(),
                )?,
                row,
                &mut imported,
            )
        })?;
        Ok(imported)
    };
    if dry_run {
        apply(&mut ws.load_verified()?)
    } else {
        Ok(ws.write(apply)?.1)
    }
}

/// What a table may call a claim: first the ids in this import, then those of earlier ones, then the catalog's own.
struct Names {
    in_import: HashMap<String, ClaimId>,
    by_key: HashMap<String, ClaimId>,
    next: u32,
}

/// A bare number is the user's own id, not ours.
fn catalog_id(name: &str) -> Option<ClaimId> {
    name.parse().ok().filter(|_| name.contains('-'))
}

impl Names {
    fn claim(&self, row: SheetRow, field: Field, name: &str) -> Result<ClaimId> {
        let own = || {
            if field == Field::Claim {
                name.parse().ok()
            } else {
                catalog_id(name)
            }
            .filter(|id: &ClaimId| id.0 < self.next)
        };
        self.in_import
            .get(name)
            .or_else(|| self.by_key.get(name))
            .copied()
            .or_else(own)
            .ok_or_else(|| {
                row.blame(
                    field,
                    Code::NotFound.error(
                        format!("no claim is called '{name}'"),
                        "If it is in another file, import both files together.",
                    ),
                )
            })
    }
}

fn claims(
    ws: &Workspace,
    catalog: &mut Catalog,
    rows: &[SheetRow],
    imported: &mut Imported,
) -> Result<Names> {
    let by_key = catalog
        .claims
        .iter()
        .filter_map(|claim| Some((claim.ext.get(KEY)?, claim.id)))
        .collect();
    let mut names = Names {
        in_import: HashMap::new(),
        by_key,
        next: catalog.next_claim_seq,
    };
    let targets = match_rows(catalog, rows, &mut names)?;
    let pinner = LazyCell::new(|| Pinner::new(&ws.repo));
    let pin = |claim: &mut Claim, row: SheetRow| {
        let Some(place) = row
            .text(Field::From)
            .map(|typed| ws.place(typed))
            .transpose()?
        else {
            return Ok(());
        };
        if claim
            .source_anchor
            .as_ref()
            .is_none_or(|anchor| anchor.place() != place)
        {
            set_source(
                claim,
                Some(pinner.as_ref().map_err(Clone::clone)?.file(&place)?),
            );
        }
        Ok(())
    };

    // Parents come second, so that a row can name one further down.
    let first_new = catalog.next_claim_seq;
    let is_new = |id: ClaimId| id.0 >= first_new;
    let mut drafts = Vec::new();
    for (&row, _) in rows.iter().zip(&targets).filter(|&(_, &id)| is_new(id)) {
        let mut draft = Claim::draft("");
        fill(&mut draft, row)?;
        pin(&mut draft, row).map_err(|error| row.blame(Field::From, error))?;
        row.text(Field::Key)
            .or(row.text(Field::Id))
            .into_iter()
            .for_each(|key| draft.ext.set(KEY, &key.to_owned()));
        drafts.push(draft);
    }
    imported.added = catalog
        .add_claims(drafts)?
        .into_iter()
        .map(RecordId::Claim)
        .collect();
    names.next = catalog.next_claim_seq;

    let mut retirements = Vec::new();
    for (&row, &id) in rows.iter().zip(&targets) {
        let parents = row.list(Field::Parents).map(|parents| {
            parents
                .iter()
                .map(|name| names.claim(row, Field::Parents, name))
                .collect::<Result<Vec<_>>>()
        });
        let mut claim = catalog.claim(id)?.clone();
        claim.derived_from = parents.transpose()?.unwrap_or(claim.derived_from);
        if !is_new(id) {
            fill(&mut claim, row)?;
            pin(&mut claim, row).map_err(|error| row.blame(Field::From, error))?;
        }
        let retires = row
            .text(Field::State)
            .is_some_and(|state| State::read(state) == Ok(State::Retired))
            && claim.is_active();
        let field = if claim.is_active() {
            Field::Parents
        } else {
            Field::Statement
        };
        let changed = catalog
            .replace_fields(claim, is_new(id))
            .map_err(|error| row.blame(field, error))?;
        retirements.extend(retires.then_some((id, row)));
        match (is_new(id), changed || retires) {
            (true, _) => {}
            (_, true) => imported.updated.push(RecordId::Claim(id)),
            (_, false) => imported.unchanged += 1,
        }
    }
    let cyclic = on_cycles(&catalog.claims);
    if let Some((row, _)) = rows
        .iter()
        .zip(&targets)
        .find(|(_, id)| cyclic.contains(id))
    {
        return Err(row.blame(
            Field::Parents,
            Code::Refused.error(
                "these parents make the claim its own ancestor",
                "Remove one link of the cycle.",
            ),
        ));
    }
    for (id, row) in retirements {
        catalog
            .retire(
                id,
                row.text(Field::Reason).unwrap_or("Retired in an import"),
            )
            .map_err(|error| row.blame(Field::Reason, error))?;
    }
    Ok(names)
}

/// The claim that each row stands for. A new one gets the id that it will have.
fn match_rows(catalog: &Catalog, rows: &[SheetRow], names: &mut Names) -> Result<Vec<ClaimId>> {
    let by_statement: HashMap<&str, ClaimId> = catalog
        .claims
        .iter()
        .map(|claim| (claim.statement.as_str(), claim.id))
        .collect();
    let by_time: HashMap<Stamp, ClaimId> = catalog
        .claims
        .iter()
        .map(|claim| (claim.created_at, claim.id))
        .collect();
    let (mut next, mut seen, mut targets) = (catalog.next_claim_seq, HashMap::new(), Vec::new());
    for &row in rows {
        let (id, key) = (
            row.text(Field::Id),
            row.text(Field::Key).or(row.text(Field::Id)),
        );
        let own = id.and_then(catalog_id).and_then(|id| catalog.get(id));
        // An export from another catalog has ids like ours, and its times tell them apart.
        let exported = row
            .text(Field::CreatedAt)
            .and_then(|time| time.parse::<Stamp>().ok())
            .filter(|_| id.and_then(catalog_id).is_some());
        let known = match (exported, key) {
            (Some(at), _) => own
                .filter(|claim| claim.created_at == at)
                .map(|claim| claim.id)
                .or(by_time.get(&at).copied()),
            (None, None) => row
                .text(Field::Statement)
                .and_then(|statement| by_statement.get(statement).copied()),
            (None, Some(_)) => None,
        };
        let known = known
            .or_else(|| names.by_key.get(key?).copied())
            .or(own.filter(|_| exported.is_none()).map(|claim| claim.id));
        let target = known.unwrap_or(ClaimId(next));
        next = next.saturating_add(known.is_none().into());

        let (field, name) = id.or(key).map_or(
            (
                Field::Statement,
                row.text(Field::Statement).unwrap_or_default(),
            ),
            |name| (Field::Id, name),
        );
        let earlier = [name.to_owned(), format!("\0{target}")]
            .into_iter()
            .filter(|name| !name.is_empty())
            .find_map(|name| seen.insert(name, row.number_in_sheet()));
        if let Some(earlier) = earlier {
            return Err(row.blame(
                field,
                Code::BadInput.error(
                    format!("row {earlier} is about the same claim"),
                    "Give each claim one row, and an id of its own.",
                ),
            ));
        }
        names.in_import.extend(
            key.into_iter()
                .chain(id)
                .map(|name| (name.to_owned(), target)),
        );
        targets.push(target);
    }
    Ok(targets)
}

/// A column that is there sets its field. An empty cell clears an optional field, and leaves any other as it is.
fn fill(claim: &mut Claim, row: SheetRow) -> Result<()> {
    // Line ends inside a cell do not survive a spreadsheet, so they alone are no change.
    let differs = |field, stored: &str| {
        row.raw(field).is_some_and(|cell| {
            cell.trim() != stored.replace("\r\n", "\n").replace('\r', "\n").trim()
        })
    };
    let checked = |field: Field, text: &str| {
        clean(field.word(), text).map_err(|error| row.blame(field, error))
    };
    if differs(Field::Statement, &claim.statement) || claim.statement.is_empty() {
        claim.statement = checked(
            Field::Statement,
            row.raw(Field::Statement).unwrap_or_default(),
        )?;
    }
    if differs(Field::Source, claim.source.as_deref().unwrap_or_default()) {
        claim.source = row
            .text(Field::Source)
            .map(|text| checked(Field::Source, text))
            .transpose()?;
    }
    for (field, list) in [
        (Field::Tags, &mut claim.tags),
        (Field::Artifacts, &mut claim.artifacts),
    ] {
        if differs(field, &list_cell(list)) {
            *list = row
                .list(field)
                .unwrap_or_default()
                .iter()
                .map(|item| checked(field, item))
                .collect::<Result<_>>()?;
        }
    }
    claim.kind = row.word(Field::Kind)?.unwrap_or(claim.kind);
    claim.level = row.word(Field::Level)?.unwrap_or(claim.level);
    claim.verification_method = row
        .word(Field::Method)?
        .unwrap_or(claim.verification_method);
    if row.raw(Field::Integrity).is_some() {
        claim.integrity_level = match row.number(Field::Integrity)? {
            Some(level @ (0 | 5..)) => {
                return Err(row.blame(
                    Field::Integrity,
                    Code::BadInput.error(
                        format!("{level} is not an integrity level"),
                        "Use 1, 2, 3 or 4.",
                    ),
                ));
            }
            level => level.map(|level| level as u8),
        };
    }
    Ok(())
}
