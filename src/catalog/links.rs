//! Claims as a graph of parents and children.

use std::collections::{HashMap, HashSet};

use super::{Catalog, Claim, ClaimId};

impl Catalog {
    pub fn children(&self) -> HashMap<ClaimId, Vec<ClaimId>> {
        let mut children: HashMap<ClaimId, Vec<ClaimId>> = HashMap::new();
        for child in &self.claims {
            for &parent in &child.derived_from {
                children.entry(parent).or_default().push(child.id);
            }
        }
        children
    }
}

/// From one claim to another.
type Link = (ClaimId, ClaimId);

/// The claims that are their own ancestors: what is left when every loose end is taken away.
pub fn on_cycles(claims: &[Claim]) -> HashSet<ClaimId> {
    let upward: Vec<Link> = claims
        .iter()
        .flat_map(|claim| claim.derived_from.iter().map(|&parent| (claim.id, parent)))
        .collect();
    let downward = prune_and_reverse(&upward);
    let cyclic = prune_and_reverse(&downward);
    cyclic.into_iter().map(|(from, _)| from).collect()
}

/// Drops each link that leads only to dead ends, and turns the others round.
fn prune_and_reverse(links: &[Link]) -> Vec<Link> {
    let mut outgoing: HashMap<ClaimId, usize> = HashMap::new();
    let mut incoming: HashMap<ClaimId, Vec<ClaimId>> = HashMap::new();
    for &(from, to) in links {
        *outgoing.entry(from).or_default() += 1;
        incoming.entry(to).or_default().push(from);
    }
    let mut dead_ends: Vec<ClaimId> = incoming.keys().copied().collect();
    dead_ends.retain(|id| !outgoing.contains_key(id));
    while let Some(id) = dead_ends.pop() {
        for from in incoming.remove(&id).unwrap_or_default() {
            let left = outgoing.entry(from).or_default();
            *left -= 1;
            if *left == 0 {
                dead_ends.push(from);
            }
        }
    }
    incoming
        .into_iter()
        .flat_map(|(to, froms)| froms.into_iter().map(move |from| (to, from)))
        .collect()
}
