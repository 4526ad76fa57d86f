//! Did an agent framework bring the document along? Then it tells of the framework's own project.

use std::collections::HashSet;

use super::{Case, Doubt, Verifier};
use crate::audit::words::{parts, re};
use crate::text::is_listed;

/// Their folders hold the project's own agents, and are named for no framework.
const AGENT_HOSTS: &str = "agent agents claude codex cursor gemini github kiro opencode windsurf";
/// In the paths of the pages that installers copy in. A product may share a framework's name.
const INSTALLED_PAGES: &str = "agents claude gemini copilot rules contributing framework";

/// The name of each, in lower case.
pub(super) type Frameworks = HashSet<String>;

pub(super) fn doubt(verifier: &Verifier, case: &Case) -> Option<Doubt> {
    let path = &case.description()?.path;
    if !parts(path).iter().any(|it| is_listed(it, INSTALLED_PAGES)) {
        return None;
    }
    let frameworks = verifier.frameworks.get_or_init(|| frameworks(verifier));
    let title = verifier.comparison.plan.titles.get(path)?;
    let mut words = parts(title).into_iter();
    let framework = words.find(|word| frameworks.contains(word))?;
    Some(Doubt::InstalledBy { framework })
}

/// A framework keeps its agents in a hidden folder that has its name, such as `.bmad-core/`.
fn frameworks(verifier: &Verifier) -> Frameworks {
    let home = re!(r"^[._]([a-z]{3,})[\w-]*/(?:.*/)?agents/");
    let files = verifier.comparison.inventory.files.iter();
    files
        .filter_map(|path| Some(home.captures(path)?[1].to_owned()))
        .filter(|name| !is_listed(name, AGENT_HOSTS))
        .collect()
}
