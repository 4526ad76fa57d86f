//! Which claim a row stands for, and which one a cell names.

use std::collections::HashMap;

use crate::catalog::{Catalog, Claim, ClaimId, Stamp};
use crate::error::{Code, Result};
use crate::exchange::{Field, SheetRow};
use crate::ops::import::{KEY, OTHER_ID};

/// A row of a table of claims, with the claim that it stands for.
#[derive(Clone, Copy)]
pub(super) struct ClaimRow<'s> {
    pub row: SheetRow<'s>,
    /// For a new claim, the id that it is going to get.
    pub claim: ClaimId,
    pub is_new: bool,
}

/// What a table may call a claim.
pub(super) struct ClaimNames {
    in_this_import: HashMap<String, ClaimId>,
    from_earlier_imports: HashMap<String, ClaimId>,
    /// Kept apart, because a tracker's numbers may well be another table's ids.
    by_other_id: HashMap<String, ClaimId>,
    /// The first number that no claim will have once the import is done.
    next_number: u32,
}

impl ClaimNames {
    /// Finds the claim of each row, and learns the names that the rows give.
    pub fn match_rows<'s>(
        catalog: &Catalog,
        rows: &[SheetRow<'s>],
    ) -> Result<(Self, Vec<ClaimRow<'s>>)> {
        let existing = ExistingClaims::new(catalog);
        let mut in_this_import = HashMap::new();
        let mut by_other_id = other_ids(catalog);
        let mut next_number = catalog.next_claim_seq;
        let mut seen = SeenRows::default();
        let mut matched = Vec::new();
        for &row in rows {
            let known = existing.find(row);
            let claim = known.unwrap_or(ClaimId(next_number));
            let is_new = known.is_none();
            if is_new {
                next_number = next_number.saturating_add(1);
            }
            seen.add(row, claim)?;
            for field in [Field::Key, Field::Id] {
                if let Some(name) = row.text(field) {
                    in_this_import.insert(name.to_owned(), claim);
                }
            }
            if let Some(name) = row.text(Field::OtherId) {
                by_other_id.insert(name.to_owned(), claim);
            }
            matched.push(ClaimRow { row, claim, is_new });
        }
        let names = Self {
            in_this_import,
            from_earlier_imports: existing.by_key,
            by_other_id,
            next_number,
        };
        Ok((names, matched))
    }

    /// The claim that a cell names.
    pub fn claim(&self, row: SheetRow, field: Field, name: &str) -> Result<ClaimId> {
        // A program that takes a column of ids for numbers writes 7 as `7.0`.
        let as_number = || self.find(row, field, name.strip_suffix(".0")?);
        let found = self.find(row, field, name).or_else(as_number);
        found.ok_or_else(|| {
            let error = Code::NotFound.error(
                format!("no claim is called '{name}'"),
                "If it is in another file, import both files together.",
            );
            row.blame(field, error)
        })
    }

    /// Tries the names in this import, then those of earlier ones, then the catalog's own ids.
    fn find(&self, row: SheetRow, field: Field, name: &str) -> Option<ClaimId> {
        let has_other_ids = row.raw(Field::OtherId).is_some();
        let by_other_id = self.by_other_id.get(name).filter(|_| has_other_ids);
        let by_name = self.in_this_import.get(name).or(by_other_id);
        if let Some(&id) = by_name.or_else(|| self.from_earlier_imports.get(name)) {
            return Some(id);
        }
        // A table of evidence has no ids of its own, so there a bare number can only be ours.
        let own = match field {
            Field::Claim => name.parse().ok(),
            _ => catalog_id(name),
        };
        own.filter(|id| id.0 < self.next_number)
    }
}

fn other_ids(catalog: &Catalog) -> HashMap<String, ClaimId> {
    let entry = |claim: &Claim| Some((claim.ext.get(OTHER_ID)?, claim.id));
    catalog.claims.iter().filter_map(entry).collect()
}

/// The user's own id for the claim of a row.
pub(super) fn key_of(row: SheetRow<'_>) -> Option<&str> {
    row.text(Field::Key).or(row.text(Field::Id))
}

/// A bare number is the user's own id, not ours.
pub(super) fn catalog_id(name: &str) -> Option<ClaimId> {
    name.parse().ok().filter(|_| name.contains('-'))
}

/// The claims that the catalog has before the import.
struct ExistingClaims<'c> {
    catalog: &'c Catalog,
    by_key: HashMap<String, ClaimId>,
    by_statement: HashMap<&'c str, ClaimId>,
    by_time: HashMap<Stamp, ClaimId>,
}

impl<'c> ExistingClaims<'c> {
    fn new(catalog: &'c Catalog) -> Self {
        let mut existing = Self {
            catalog,
            by_key: HashMap::new(),
            by_statement: HashMap::new(),
            by_time: HashMap::new(),
        };
        for claim in &catalog.claims {
            if let Some(key) = claim.ext.get(KEY) {
                existing.by_key.insert(key, claim.id);
            }
            existing.by_statement.insert(&claim.statement, claim.id);
            existing.by_time.insert(claim.created_at, claim.id);
        }
        existing
    }

    fn find(&self, row: SheetRow) -> Option<ClaimId> {
        let Some(key) = key_of(row) else {
            return self.by_statement.get(row.text(Field::Statement)?).copied();
        };
        let by_key = self.by_key.get(key).copied();
        let Some(id) = row.text(Field::Id).and_then(catalog_id) else {
            return by_key;
        };
        let by_id = self.catalog.get(id);
        let created_at = row.text(Field::CreatedAt).map(str::parse::<Stamp>);
        let Some(Ok(created_at)) = created_at else {
            return by_key.or(by_id.map(|claim| claim.id));
        };
        // An export from another catalog has ids like ours, and its times tell them apart.
        if by_id.is_some_and(|claim| claim.created_at == created_at) {
            return Some(id);
        }
        self.by_time.get(&created_at).copied().or(by_key)
    }
}

/// The number of the row in which each name and each claim came up.
#[derive(Default)]
struct SeenRows<'s> {
    by_name: HashMap<&'s str, usize>,
    by_claim: HashMap<ClaimId, usize>,
}

impl<'s> SeenRows<'s> {
    /// Refuses a second row about one claim.
    fn add(&mut self, row: SheetRow<'s>, claim: ClaimId) -> Result<()> {
        let (field, name) = match row.text(Field::Id).or(row.text(Field::Key)) {
            Some(name) => (Field::Id, Some(name)),
            None => (Field::Statement, row.text(Field::Statement)),
        };
        let number = row.number_in_sheet();
        let with_same_name = name.and_then(|name| self.by_name.insert(name, number));
        let Some(earlier) = with_same_name.or(self.by_claim.insert(claim, number)) else {
            return Ok(());
        };
        let error = Code::BadInput.error(
            format!("row {earlier} is about the same claim"),
            "Give each claim one row, and an id of its own.",
        );
        Err(row.blame(field, error))
    }
}
