//! Setting a clone up, and undoing that.

use std::path::PathBuf;

use super::Workspace;
use crate::error::Result;
use crate::repo::{Hook, Installed, ensure_lines, literal_pattern, remove_line};
use crate::text::shell_word;

const DRIVER_KEY: &str = "merge.claims.driver";

/// In this order, because git refuses a driver that has a name and no command.
const CONFIG: [(&str, &str); 5] = [
    (
        "merge.claims-base.driver",
        "git-claims merge-driver --inner %O %A %B %P",
    ),
    ("merge.claims-base.name", "git-claims, joining merge bases"),
    // Without the second half, a missing binary would leave our side looking resolved.
    (
        DRIVER_KEY,
        "git-claims merge-driver %O %A %B %P || { echo '>>>>>>> git claims resolve' >> %A; exit 1; }",
    ),
    ("merge.claims.name", "git-claims catalog"),
    ("merge.claims.recursive", "claims-base"),
];

struct Setup {
    /// Each file with our line in it, and what that line does.
    rules: [(PathBuf, String, &'static str); 2],
    hooks: Vec<(&'static str, Hook)>,
}

impl Workspace {
    fn setup(&self) -> Result<Setup> {
        let path = self.tracked_path()?;
        let pattern = literal_pattern(path);
        let pattern = if pattern.contains([' ', '\t', '"']) {
            format!("\"{}\"", pattern.replace('\\', r"\\").replace('"', "\\\""))
        } else {
            pattern
        };
        let catalog = if path == super::workspace::DEFAULT_CATALOG {
            String::new()
        } else {
            format!(" --catalog={}", shell_word(path))
        };
        let hook = |name| {
            (
                name,
                self.repo
                    .hook(name, format!("git-claims{catalog} hook {name}")),
            )
        };
        Ok(Setup {
            rules: [
                // A clone without the driver must conflict, where a merge of plain text could repeat an id.
                (
                    self.repo.root()?.join(".gitattributes"),
                    format!("{pattern} merge=binary text eol=lf"),
                    ".gitattributes",
                ),
                (
                    self.repo.info_file("attributes"),
                    format!("{pattern} merge=claims"),
                    "this clone's info/attributes",
                ),
            ],
            hooks: ["pre-commit", "pre-merge-commit"].map(hook).into(),
        })
    }

    pub fn hint_at_init_once(&self) {
        if self.repo.config(DRIVER_KEY).is_none()
            && self.repo.root().is_ok()
            && self.is_committed() == Ok(true)
            && self.repo.first_time("hinted-at-init")
        {
            self.hint("This clone has no merge driver or hook for the catalog. Set them up: git claims init");
        }
    }
}

/// What was done, in sentences.
pub fn init(ws: &Workspace) -> Result<Vec<String>> {
    let Setup { rules, hooks } = ws.setup()?;
    let mut done = Vec::new();
    if !ws.file.path.exists() {
        ws.write(|_| Ok(()))?;
        done.push(format!("Created {}", ws.file.name));
    }
    let unset: Vec<_> = CONFIG
        .iter()
        .filter(|(key, value)| ws.repo.config(key).as_deref() != Some(value))
        .collect();
    for (key, value) in &unset {
        ws.repo.run_git(&["config", "--local", key, value])?;
    }
    done.extend((!unset.is_empty()).then(|| "Set up the merge driver".into()));
    for (file, line, name) in rules {
        done.extend(ensure_lines(&file, &[line])?.then(|| format!("Added the catalog to {name}")));
    }
    for (name, hook) in hooks {
        match hook.install()? {
            Installed::Now => done.push(format!("Installed the {name} hook")),
            Installed::Already => {}
            Installed::LeftAlone => ws.warn(format!(
                "The {name} hook belongs to something else, so it was left alone. Have it run: {}",
                hook.command
            )),
        }
    }
    let program = format!("git-claims{}", std::env::consts::EXE_SUFFIX);
    if !std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default())
        .any(|folder| folder.join(&program).is_file())
    {
        ws.warn("git-claims is not on your PATH. Commits and merges will fail until it is.");
    }
    if !ws.is_committed()? {
        ws.hint(format!(
            "Commit {} and .gitattributes. Each clone runs `git claims init` once.",
            ws.file.name
        ));
    }
    Ok(done)
}

/// The catalog stays.
pub fn remove(ws: &Workspace) -> Result<Vec<String>> {
    let Setup { rules, hooks } = ws.setup()?;
    let mut done = Vec::new();
    for (name, hook) in hooks {
        done.extend(hook.remove()?.then(|| format!("Removed the {name} hook")));
    }
    for (file, line, name) in &rules {
        done.extend(remove_line(file, line)?.then(|| format!("Took the catalog out of {name}")));
    }
    let serves_another_catalog =
        std::fs::read_to_string(&rules[1].0).is_ok_and(|rules| rules.contains("merge=claims"));
    if !serves_another_catalog && ws.repo.config(DRIVER_KEY).is_some() {
        for section in ["merge.claims", "merge.claims-base"] {
            ws.repo
                .run_git(&["config", "--local", "--remove-section", section])?;
        }
        done.push("Removed the merge driver".into());
    }
    Ok(done)
}
