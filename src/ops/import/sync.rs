//! Keeping track of the tables that each claim is in, and retiring one that has left them all.

use std::collections::{BTreeMap, BTreeSet};

use crate::catalog::{Catalog, Claim, ClaimId, HomeTable, Key, TABLES};
use crate::error::{Code, Result};
use crate::exchange::SheetRow;
use crate::ops::Workspace;
use crate::ops::claims::warn_of_orphans;
use crate::ops::import::claims::says_retired;
use crate::ops::import::ids::{created_at, exported_id};
use crate::ops::import::lineage::Version;
use crate::ops::import::names::ClaimRow;
use crate::ops::import::{ImportOptions, Imported};
use crate::ops::notice::SyncNotice;

/// On a claim: it was retired only because its row had gone.
const LEFT_TABLE: Key<bool> = Key::new("left_table");

/// So few claims are easily looked over, even if they are most of a small table.
const MAX_UNQUESTIONED: usize = 3;

/// Whether the row had left its table and is there again. Retirement is for good, so such a row
/// gets a new claim.
pub(super) fn is_back(catalog: &Catalog, row: SheetRow, claim: ClaimId) -> bool {
    catalog.get(claim).is_some_and(|claim| {
        claim.ext.has(LEFT_TABLE) && !says_retired(row) && created_at(row) != Some(claim.created_at)
    })
}

pub(super) fn follow(
    ws: &Workspace,
    catalog: &mut Catalog,
    versions: &[Version],
    options: &ImportOptions,
    imported: &mut Imported,
) -> Result<()> {
    let rows = || versions.iter().flat_map(|version| &version.rows);
    let present: BTreeSet<ClaimId> = rows().map(|row| row.claim).collect();
    let mut changed = Changed::default();
    for version in versions {
        changed.apply(ws, catalog, version, &present, options)?;
    }
    let mut to_retire = BTreeMap::new();
    for version in versions {
        let gone = Vec::from_iter(version.leavers.difference(&present).copied());
        report_move(ws, version);
        if options.sync {
            refuse_large_loss(version, gone.len(), options)?;
            let homeless = changed.homeless(ws, version, &gone, imported);
            to_retire.extend(homeless.into_iter().map(|claim| (claim, &version.table)));
        } else if !gone.is_empty() {
            let claims = gone.iter().map(|&claim| catalog.label(claim)).collect();
            let table = version.sheet.name.clone();
            ws.notify(SyncNotice::Gone { table, claims });
            imported.gone.extend(gone);
        }
    }
    let added = rows().filter(|row| row.is_new).map(|row| row.claim);
    changed.store(catalog, &added.collect())?;
    retire(ws, catalog, to_retire, imported)
}

/// The claims whose tables may change.
#[derive(Default)]
struct Changed(BTreeMap<ClaimId, Claim>);

impl Changed {
    fn claim(&mut self, catalog: &Catalog, id: ClaimId) -> Result<&mut Claim> {
        let stored = catalog.claim(id)?;
        Ok(self.0.entry(id).or_insert_with(|| stored.clone()))
    }

    /// `present` has the claims of all the rows in this import.
    fn apply(
        &mut self,
        ws: &Workspace,
        catalog: &Catalog,
        version: &Version,
        present: &BTreeSet<ClaimId>,
        options: &ImportOptions,
    ) -> Result<()> {
        for row in &version.rows {
            if let Some(retired) = row.succeeds {
                let claim = row.claim;
                ws.notify(SyncNotice::CameBack { claim, retired });
            }
            let claim = self.claim(catalog, row.claim)?;
            let stays = leave(claim, version);
            if stays || joins(row, version, catalog.claim(row.claim)?, options) {
                enter(claim, &version.table);
            }
        }
        for &leaver in &version.leavers {
            let claim = self.claim(catalog, leaver)?;
            leave(claim, version);
            // It is remembered until an import with `sync` deals with it.
            if !options.sync && !present.contains(&leaver) {
                enter(claim, &version.table);
            }
        }
        Ok(())
    }

    /// Those of `gone` that no other table holds.
    fn homeless(
        &self,
        ws: &Workspace,
        version: &Version,
        gone: &[ClaimId],
        imported: &mut Imported,
    ) -> Vec<ClaimId> {
        let mut homeless = Vec::new();
        for claim in gone.iter().map(|id| &self.0[id]) {
            let Some(other) = claim.tables().pop_first() else {
                homeless.push(claim.id);
                continue;
            };
            let (table, label) = (version.sheet.name.clone(), claim.label());
            ws.notify(SyncNotice::StillInAnother {
                claim: label,
                table,
                other,
            });
            imported.gone.push(claim.id);
        }
        homeless
    }

    fn store(self, catalog: &mut Catalog, added: &BTreeSet<ClaimId>) -> Result<()> {
        for (id, claim) in self.0 {
            if claim.is_active() {
                catalog.replace_fields(claim, added.contains(&id))?;
            }
        }
        Ok(())
    }
}

/// Takes the claim out of the table's earlier entries, and says if it had any.
fn leave(claim: &mut Claim, version: &Version) -> bool {
    let mut tables = claim.tables();
    let before = tables.len();
    tables.retain(|table| !version.earlier.contains(table));
    claim.ext.set_unless_empty(TABLES, &tables);
    tables.len() < before
}

fn enter(claim: &mut Claim, table: &HomeTable) {
    let mut tables = claim.tables();
    tables.insert(table.clone());
    claim.ext.set(TABLES, &tables);
}

/// Whether a row makes its claim one of the table's.
fn joins(row: &ClaimRow, version: &Version, claim: &Claim, options: &ImportOptions) -> bool {
    if row.is_new {
        return true;
    }
    if exported_id(row.row).is_some() {
        return false;
    }
    // A sheet that only repeats rows of other tables may be an excerpt, made for one use.
    options.sync || (version.has_own_claims && !claim.tables().is_empty())
}

fn report_move(ws: &Workspace, version: &Version) {
    let table = &version.table;
    let was_elsewhere = |old: &&HomeTable| old.file != table.file || old.sheet != table.sheet;
    if let Some(old) = version.earlier.iter().find(was_elsewhere) {
        let (table, old) = (table.clone(), old.clone());
        ws.notify(SyncNotice::TableMoved { table, old });
    }
}

/// A table that was cut short, or exported with a filter, looks just like this.
fn refuse_large_loss(version: &Version, gone: usize, options: &ImportOptions) -> Result<()> {
    let stayed = version.rows.iter().filter(|row| !row.is_new).count();
    if options.force || gone <= stayed || gone <= MAX_UNQUESTIONED {
        return Ok(());
    }
    let (name, before) = (&version.sheet.name, gone + stayed);
    Err(Code::Refused.error(
        format!("{name} has lost {gone} of its {before} claims"),
        "See that it is whole, and was exported with no filter. Without --sync they are named, \
         and with --force they are retired.",
    ))
}

fn retire(
    ws: &Workspace,
    catalog: &mut Catalog,
    claims: BTreeMap<ClaimId, &HomeTable>,
    imported: &mut Imported,
) -> Result<()> {
    for (&id, table) in &claims {
        let mut claim = catalog.claim(id)?.clone();
        claim.ext.set(LEFT_TABLE, &true);
        imported.retired.push(id);
        imported
            .retired_names
            .push((claim.label(), claim.statement.clone()));
        catalog.replace_fields(claim, false)?;
        catalog.retire(id, &format!("No longer in {table}"))?;
    }
    warn_of_orphans(ws, catalog, |parent| claims.contains_key(&parent));
    Ok(())
}
