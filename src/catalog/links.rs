//! Claims as a graph of parents and children.

use std::collections::{HashMap, HashSet};

use super::*;

impl Catalog {
    pub fn children(&self) -> HashMap<ClaimId, Vec<ClaimId>> {
        let mut children: HashMap<ClaimId, Vec<ClaimId>> = HashMap::new();
        for child in &self.claims {
            child
                .derived_from
                .iter()
                .for_each(|&parent| children.entry(parent).or_default().push(child.id));
        }
        children
    }
}

/// The claims that are their own ancestors: what is left after links with a loose end are taken away, again and again.
pub fn on_cycles(claims: &[Claim]) -> HashSet<ClaimId> {
    let mut links: Vec<(ClaimId, ClaimId)> = claims
        .iter()
        .flat_map(|claim| claim.derived_from.iter().map(|&parent| (claim.id, parent)))
        .collect();
    for _direction in 0..2 {
        let (mut outgoing, mut incoming) = (
            HashMap::<ClaimId, usize>::new(),
            HashMap::<ClaimId, Vec<ClaimId>>::new(),
        );
        for &(from, to) in &links {
            *outgoing.entry(from).or_default() += 1;
            incoming.entry(to).or_default().push(from);
        }
        let mut loose: Vec<ClaimId> = incoming
            .keys()
            .filter(|id| !outgoing.contains_key(id))
            .copied()
            .collect();
        while let Some(id) = loose.pop() {
            for from in incoming.remove(&id).unwrap_or_default() {
                let left = outgoing.entry(from).or_default();
                *left -= 1;
                loose.extend((*left == 0).then_some(from));
            }
        }
        links = incoming
            .into_iter()
            .flat_map(|(to, froms)| froms.into_iter().map(move |from| (to, from)))
            .collect();
    }
    links.into_iter().map(|(from, _)| from).collect()
}
