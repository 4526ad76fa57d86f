//! How often lines have changed lately, which is how often an anchor on them would need a look.

use super::locate::{counterpart, diff};
use super::text::Text;
use crate::catalog::Place;
use crate::repo::{Repo, Snapshot};

const WINDOW: usize = 100;
const OFTEN: usize = 5;

/// If the lines changed often: in how many commits, and of how many.
pub fn churn(repo: &Repo, working: Snapshot, place: &Place) -> Option<(usize, usize)> {
    let commits: Vec<_> = repo
        .first_parents(repo.head().ok()??)
        .take(WINDOW + 1)
        .collect();
    let blob_in = |snapshot| repo.file(snapshot, &place.path).ok().flatten();
    let mut newer = blob_in(working)?;
    let mut range = place.lines.and_then(|lines| lines.within(usize::MAX));
    let mut changes = 0;
    for (age, older) in commits
        .iter()
        .map_while(|commit| blob_in(commit.snapshot))
        .enumerate()
    {
        let mut changed = older != newer;
        if let (true, Some(after)) = (changed, &range) {
            let (Ok(new), Ok(old)) = (repo.blob(newer), repo.blob(older)) else {
                break;
            };
            let (new, old) = (Text::new(&new).ok()?, Text::new(&old).ok()?);
            let Some(before) = counterpart(&diff(&new.lines, &old.lines), after) else {
                break;
            };
            changed = new.lines.get(after.clone()) != old.lines.get(before.clone());
            range = Some(before);
        }
        // The first step is from the working tree, which is no commit.
        changes += usize::from(changed && age > 0);
        newer = older;
    }
    (changes >= OFTEN).then_some((changes, commits.len().min(WINDOW)))
}
