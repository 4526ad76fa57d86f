//! The commands that deal with an anchor that fails.

use serde::Serialize;

use super::Workspace;
use crate::anchor::{Found, Item, Status};
use crate::catalog::{Catalog, Place, Stance};
use crate::text::{joined, shell_word};

#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
pub struct Remedy {
    /// The case in which this is the right thing to do.
    pub when: &'static str,
    pub command: String,
}

/// Whether `reaffirm` knows what to pin in the anchor's place.
pub(super) fn can_reaffirm(item: &Item) -> bool {
    match (item.status, &item.found) {
        (
            Status::Changed,
            Found::File {
                lines: None,
                pinned: Place { lines: Some(_), .. },
                ..
            },
        ) => false,
        (status, _) => matches!(status, Status::Changed | Status::Unpinned),
    }
}

pub(super) fn remedies(ws: &Workspace, catalog: &Catalog, item: &Item) -> Vec<Remedy> {
    let claim = item.claim;
    let remedy = |when, arguments: String| Remedy {
        when,
        command: format!("git claims {arguments}"),
    };
    if item.status.holds() || item.status == Status::Unsupported {
        return Vec::new();
    } else if can_reaffirm(item) {
        let reaffirm = format!("reaffirm {claim} -m WHY");
        return match item
            .evidence
            .and_then(|id| catalog.get(claim)?.item(id))
            .filter(|old| old.stance == Stance::Refutes)
        {
            Some(old) => vec![
                remedy(
                    "If this mends what refuted the claim",
                    format!("withdraw {} -m WHY", old.id),
                ),
                remedy("If it still refutes the claim", reaffirm),
            ],
            None => vec![remedy("If the claim still stands", reaffirm)],
        };
    }
    let mut remedies = Vec::new();
    if item.status == Status::CommitMissing && ws.repo.is_shallow() {
        remedies.push(Remedy {
            when: "To get the commit",
            command: "git fetch --unshallow".into(),
        });
    }
    let Some(evidence) = item.evidence else {
        remedies.push(remedy(
            "If it is said elsewhere now",
            format!("edit {claim} --from PATH:A-B"),
        ));
        remedies.push(remedy(
            "If it is no longer written down",
            format!("edit {claim} --clear from"),
        ));
        return remedies;
    };
    let replace = |pointer: String| format!("attach {claim} --supersedes {evidence} {pointer}");
    let search = |flags: &str| {
        let Found::Search {
            pattern,
            case_insensitive,
            scope,
            pathspec,
            ..
        } = &item.found
        else {
            return "PATH:A-B".into();
        };
        let renamed = item.explanation.renamed.as_ref();
        let paths = scope.iter().map(|path| {
            renamed
                .filter(|rename| rename.from == *path)
                .map_or(path, |rename| &rename.to)
        });
        let paths = joined(
            paths.map(|path| shell_word(&ws.repo.path_from_here(path)).into_owned()),
            " ",
        );
        let from_root = |spec: &String| {
            shell_word(
                &spec
                    .strip_prefix(":(")
                    .map_or(format!(":/{spec}"), |magic| format!(":(top,{magic}")),
            )
            .into_owned()
        };
        let paths = if pathspec.is_empty() {
            paths
        } else {
            joined(pathspec.iter().map(from_root), " ")
        };
        let paths = if item.status == Status::Missing && renamed.is_none() {
            "PATH"
        } else {
            &paths
        };
        format!(
            "{flags}--search {}{} -- {paths}",
            shell_word(pattern),
            if *case_insensitive { " -i" } else { "" }
        )
    };
    if item.status == Status::Overturned {
        remedies.push(remedy(
            "If the claim is false now",
            replace(search("--stance refutes --verdict ")),
        ));
    } else {
        remedies.push(remedy("To pin it again", replace(search(""))));
    }
    remedies.push(remedy(
        "If the evidence no longer fits",
        format!("withdraw {evidence} -m WHY"),
    ));
    remedies
}
