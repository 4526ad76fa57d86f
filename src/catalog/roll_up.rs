//! A roll-up: evidence that a claim is supported because all of its children are.
//!
//! The format lets a verdict cite only its own claim's evidence, so the children are named there.

use std::collections::BTreeMap;

use super::standing::statement_digest;
use super::{
    Catalog, Claim, ClaimId, Evidence, EvidenceKind, Ext, Identities, Key, NewEvidence, Ruling,
    Staleness, Stamp, Stance,
};
use crate::error::{Code, Result};
use crate::text::{agreeing, first_few};

/// On evidence: the digest of each child's statement, by the child's identity.
const CHILDREN: Key<BTreeMap<String, String>> = Key::new("children");

/// How many children a sentence names.
const NAMED: usize = 8;

impl Claim {
    /// The roll-up that stands, whether or not a verdict cites it.
    pub fn standing_roll_up(&self) -> Option<&Evidence> {
        if !self.evidence.iter().any(Evidence::is_a_roll_up) {
            return None;
        }
        let standing = self.standing_evidence();
        standing.filter(|item| item.is_a_roll_up()).last()
    }

    /// Whether its current verdict cites a roll-up.
    pub fn rests_on_children(&self) -> bool {
        let cited = self.verdicts.last().into_iter();
        let mut cited = cited.flat_map(|verdict| &verdict.evidence_ids);
        cited.any(|&id| self.item(id).is_some_and(Evidence::is_a_roll_up))
    }
}

impl Evidence {
    pub fn is_a_roll_up(&self) -> bool {
        self.stance == Stance::Supports && self.ext.has(CHILDREN)
    }

    /// How a roll-up's children differ from these, which its claim has now.
    ///
    /// One more child is no difference: what was enough without it is enough with it.
    pub fn changes_to(&self, children: &[&Claim], identities: &Identities) -> Vec<Staleness> {
        let mut recorded = self.ext.get(CHILDREN).unwrap_or_default();
        let mut changes = Vec::new();
        for child in children {
            let name = identities.claim(child.id).map(|it| it.to_string());
            let digest = name.and_then(|name| recorded.remove(&name));
            if digest.is_some_and(|it| it != statement_digest(child, identities, self.recorded_at))
            {
                changes.push(Staleness::ChildReworded { child: child.id });
            }
        }
        if !recorded.is_empty() || children.is_empty() {
            changes.push(Staleness::ChildRemoved);
        }
        changes
    }
}

impl Catalog {
    pub fn active_children(&self, id: ClaimId) -> Vec<&Claim> {
        let is_child = |claim: &&Claim| claim.derived_from.contains(&id);
        self.active_claims().filter(is_child).collect()
    }

    /// The claim and all that its verdict rests on through roll-ups, each once.
    pub fn with_grounds<'c>(&'c self, claim: &'c Claim) -> Vec<&'c Claim> {
        let mut found = BTreeMap::new();
        let mut pending = vec![claim];
        while let Some(next) = pending.pop() {
            if found.insert(next.id, next).is_none() && next.rests_on_children() {
                pending.extend(self.active_children(next.id));
            }
        }
        found.into_values().collect()
    }

    /// Gives the claim a roll-up of the children that it has now, unless it has just that one.
    pub fn roll_up(&mut self, id: ClaimId) -> Result<()> {
        let claim = self.active(id)?;
        let children = self.active_children(id);
        require_supported(id, &children)?;
        let identities = Identities::new(self);
        let digests_at = |at: Stamp| {
            let entry = |child: &&Claim| {
                let name = identities.claim(child.id)?.to_string();
                Some((name, statement_digest(child, &identities, at)))
            };
            children.iter().filter_map(entry).collect()
        };
        let old = claim.standing_roll_up();
        if let Some(old) = old
            && old.ext.get(CHILDREN) == Some(digests_at(old.recorded_at))
        {
            return Ok(());
        }
        let mut ext = Ext::default();
        ext.set(CHILDREN, &digests_at(Stamp::now()));
        ext.need("roll-up");
        let named = first_few(children.iter().map(|child| child.label()), NAMED);
        let new = NewEvidence {
            kind: EvidenceKind::Analysis,
            locator: "its children".into(),
            summary: format!("Every child is supported: {named}"),
            stance: Stance::Supports,
            anchor: None,
            ext,
            supersedes: old.map(|item| item.id),
        };
        self.attach(id, new)?;
        Ok(())
    }
}

fn require_supported(parent: ClaimId, children: &[&Claim]) -> Result<()> {
    let mut open = children.to_vec();
    open.retain(|child| child.ruling() != Some(Ruling::Supported));
    let why = if children.is_empty() {
        "it has none that is active".to_owned()
    } else if open.is_empty() {
        return Ok(());
    } else {
        let named = first_few(open.iter().map(|child| child.label()), NAMED);
        let verb = agreeing(open.len(), "is", "are");
        format!("{named} {verb} not supported")
    };
    let hint = format!(
        "See its children: git claims trace {parent}\n\
         To judge it alone, attach evidence of its own, and withdraw any that names its children."
    );
    Err(Code::Refused
        .error(
            format!("{parent} cannot be supported by its children: {why}"),
            hint,
        )
        .with_tool_hint(
            "trace shows its children. To judge it alone, add evidence of its own, and \
             withdraw any that names its children.",
        ))
}
