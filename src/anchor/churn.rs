//! How often lines have changed lately, which is how often an anchor on them would need a look.

use super::locate::{counterpart, diff};
use super::text::Text;
use crate::catalog::Place;
use crate::repo::{Repo, Snapshot};

/// How many commits count as lately. Each may cost a diff, while a person waits for `attach`.
const WINDOW: usize = 100;
/// A look at one commit in twenty is enough to make an anchor a nuisance.
const OFTEN: usize = 5;

/// If the lines changed often: in how many commits, and of how many.
pub fn churn(repo: &Repo, working: Snapshot, place: &Place) -> Option<(usize, usize)> {
    let head = repo.head().ok()??;
    let commits: Vec<_> = repo.first_parents(head).take(WINDOW + 1).collect();
    let blob_in = |snapshot| repo.file(snapshot, &place.path).ok().flatten();
    let mut newer = blob_in(working)?;
    let mut range = place.lines.and_then(|lines| lines.within(usize::MAX));
    let mut changes = 0;
    for (age, commit) in commits.iter().enumerate() {
        let Some(older) = blob_in(commit.snapshot) else {
            break;
        };
        let mut changed = older != newer;
        if changed && let Some(after) = &range {
            let (Ok(new), Ok(old)) = (repo.content(newer), repo.content(older)) else {
                break;
            };
            let new = Text::new(&new).ok()?;
            let old = Text::new(&old).ok()?;
            let Some(before) = counterpart(&diff(&new.lines, &old.lines), after) else {
                break;
            };
            changed = new.lines.get(after.clone()) != old.lines.get(before.clone());
            range = Some(before);
        }
        // The first step is from the working tree, which is no commit.
        if changed && age > 0 {
            changes += 1;
        }
        newer = older;
    }
    (changes >= OFTEN).then_some((changes, commits.len().min(WINDOW)))
}
