//! The default branch, merge bases, and the merge that is under way.

use super::*;

const REMOTE_DEFAULTS: [&str; 6] = [
    "upstream/HEAD",
    "upstream/main",
    "upstream/master",
    "origin/HEAD",
    "origin/main",
    "origin/master",
];

impl Repo {
    /// The branches that may be the default one and that exist here, likeliest first.
    pub fn default_branches(&self) -> Result<Vec<(String, Commit)>> {
        let configured = self.settings()?.default_branch.into_iter();
        // A CI clone has the branch only as a remote one, and the remote one is what was published.
        let configured = configured.flat_map(|name| {
            [
                format!("refs/remotes/upstream/{name}"),
                format!("refs/remotes/origin/{name}"),
                name,
            ]
        });
        let usual = REMOTE_DEFAULTS
            .iter()
            .map(|name| format!("refs/remotes/{name}"))
            .chain(["main", "master"].map(|name| format!("refs/heads/{name}")));
        let found = |name: String| {
            let commit = self.resolve(&name).ok()?;
            Some((
                name.trim_start_matches("refs/remotes/")
                    .trim_start_matches("refs/heads/")
                    .to_owned(),
                commit,
            ))
        };
        Ok(configured.chain(usual).filter_map(found).collect())
    }

    /// Empty when this clone has no history that the two share.
    pub fn merge_bases(&self, a: &Commit, b: &Commit) -> Vec<Commit> {
        let bases = self
            .git()
            .merge_bases_many(a.id, &[b.id])
            .unwrap_or_default();
        bases
            .into_iter()
            .filter_map(|id| self.commit(id.detach()))
            .collect()
    }

    fn state_file(&self, name: &str) -> Option<String> {
        std::fs::read_to_string(self.git().git_dir().join(name)).ok()
    }

    fn commits_named<'n>(&self, names: impl Iterator<Item = &'n str>) -> Vec<Commit> {
        names
            .filter_map(|name| self.commit(self.parse_id(name)?))
            .collect()
    }

    /// The commits that `git merge` is joining in. While it runs, only its environment names them.
    pub fn merging_now(&self) -> Vec<Commit> {
        let names: Vec<String> = std::env::vars_os()
            .filter_map(|(name, _)| Some(name.to_str()?.strip_prefix("GITHEAD_")?.to_owned()))
            .collect();
        self.commits_named(names.iter().map(String::as_str))
    }

    /// The commits of a merge that has stopped and waits for a person.
    pub fn merge_heads(&self) -> Vec<Commit> {
        self.commits_named(self.state_file("MERGE_HEAD").unwrap_or_default().lines())
    }

    pub fn is_squashing(&self) -> bool {
        self.state_file("SQUASH_MSG").is_some()
    }

    /// The commit that a rebase is applying.
    pub fn rebase_pick(&self) -> Option<Commit> {
        self.resolve(
            self.state_file("rebase-merge/done")?
                .lines()
                .last()?
                .split(' ')
                .nth(1)?,
        )
        .ok()
    }
}
