//! Setting a clone up, and undoing that.

use std::path::PathBuf;

use crate::error::Result;
use crate::ops::Workspace;
use crate::ops::agents::Part;
use crate::ops::notice::SetupNotice;
use crate::ops::workspace::DEFAULT_CATALOG;
use crate::repo::{Hook, Installed, Removed, ensure_lines, literal_pattern, remove_line};
use crate::text::shell_word;

const HOOKS: [&str; 2] = ["pre-commit", "pre-merge-commit"];
const DRIVER_KEY: &str = "merge.claims.driver";
const DRIVER_SECTIONS: [&str; 2] = ["merge.claims", "merge.claims-base"];
const USE_DRIVER: &str = "merge=claims";

/// In this order, because git refuses a driver that has a name and no command.
const DRIVER_CONFIG: [(&str, &str); 5] = [
    (
        "merge.claims-base.driver",
        "git-claims merge-driver --inner %O %A %B %P",
    ),
    ("merge.claims-base.name", "git-claims, joining merge bases"),
    // Without the second half, a missing binary would leave our side looking resolved.
    (
        DRIVER_KEY,
        "git-claims merge-driver %O %A %B %P \
         || { echo '>>>>>>> git claims resolve' >> %A; exit 1; }",
    ),
    ("merge.claims.name", "git-claims catalog"),
    ("merge.claims.recursive", "claims-base"),
];

/// One thing that was done to the clone.
pub enum SetupChange {
    CatalogCreated(String),
    DriverAdded,
    DriverRemoved,
    AttributeAdded(AttributesFile),
    AttributeRemoved(AttributesFile),
    HookInstalled(&'static str),
    HookRemoved(&'static str),
    Agent {
        part: Part,
        file: &'static str,
        is_added: bool,
    },
}

#[derive(Clone, Copy)]
pub enum AttributesFile {
    /// The one that every clone gets.
    Committed,
    /// This clone's own, which overrides it.
    Local,
}

impl AttributesFile {
    const ALL: [Self; 2] = [Self::Committed, Self::Local];

    fn path(self, ws: &Workspace) -> Result<PathBuf> {
        Ok(match self {
            Self::Committed => ws.repo.root()?.join(".gitattributes"),
            Self::Local => ws.repo.info_file("attributes"),
        })
    }

    /// Our line in it, for the catalog at this path.
    fn line(self, catalog: &str) -> String {
        let pattern = attribute_pattern(catalog);
        match self {
            // A clone without the driver must conflict, where a merge of text could repeat an id.
            Self::Committed => format!("{pattern} merge=binary text eol=lf"),
            Self::Local => format!("{pattern} {USE_DRIVER}"),
        }
    }
}

/// Does whatever has not been done yet.
pub fn init(ws: &Workspace) -> Result<Vec<SetupChange>> {
    let catalog = catalog_in_working_tree(ws)?;
    let mut done = Vec::new();
    if !ws.file.path.exists() {
        ws.write(|_| Ok(()))?;
        done.push(SetupChange::CatalogCreated(ws.file.name.clone()));
    }
    if configure_driver(ws)? {
        done.push(SetupChange::DriverAdded);
    }
    for file in AttributesFile::ALL {
        if ensure_lines(&file.path(ws)?, &[file.line(catalog)])? {
            done.push(SetupChange::AttributeAdded(file));
        }
    }
    for name in HOOKS {
        let hook = our_hook(ws, name, catalog);
        match hook.install()? {
            Installed::Now => done.push(SetupChange::HookInstalled(name)),
            Installed::Already => {}
            Installed::LeftAlone => ws.notify(SetupNotice::ForeignHook {
                hook: name,
                command: hook.command,
            }),
            Installed::Shared => ws.notify(SetupNotice::SharedHook(hook)),
        }
    }
    warn_unless_on_path(ws);
    if !ws.is_committed()? {
        ws.notify(SetupNotice::NotCommitted {
            catalog: ws.file.name.clone(),
        });
    }
    Ok(done)
}

/// Undoes the set-up. The catalog stays.
pub fn remove(ws: &Workspace) -> Result<Vec<SetupChange>> {
    let catalog = catalog_in_working_tree(ws)?;
    let mut done = Vec::new();
    for name in HOOKS {
        let hook = our_hook(ws, name, catalog);
        match hook.remove()? {
            Removed::Now => done.push(SetupChange::HookRemoved(name)),
            Removed::Absent => {}
            Removed::Shared => ws.notify(SetupNotice::SharedHookKept(hook)),
        }
    }
    for file in AttributesFile::ALL {
        if remove_line(&file.path(ws)?, &file.line(catalog))? {
            done.push(SetupChange::AttributeRemoved(file));
        }
    }
    let attributes = std::fs::read_to_string(AttributesFile::Local.path(ws)?);
    let serves_another_catalog = attributes.is_ok_and(|lines| lines.contains(USE_DRIVER));
    if !serves_another_catalog && remove_driver(ws)? {
        done.push(SetupChange::DriverRemoved);
    }
    Ok(done)
}

/// Gives notice that a clone with a committed catalog is not set up, but only the first time.
pub fn remind_once(ws: &Workspace) {
    if ws.repo.config(DRIVER_KEY).is_none()
        && !ws.is_bare()
        && ws.is_committed() == Ok(true)
        && ws.repo.first_time("hinted-at-init")
    {
        ws.notify(SetupNotice::NotSetUp);
    }
}

/// The catalog's path from the root. A bare repository has nothing to set up.
fn catalog_in_working_tree(ws: &Workspace) -> Result<&str> {
    let path = ws.tracked_path()?;
    ws.repo.root()?;
    Ok(path)
}

/// Says whether anything had to be set.
fn configure_driver(ws: &Workspace) -> Result<bool> {
    let mut changed = false;
    for (key, value) in DRIVER_CONFIG {
        if ws.repo.config(key).as_deref() != Some(value) {
            ws.repo.run_git(&["config", "--local", key, value])?;
            changed = true;
        }
    }
    Ok(changed)
}

/// Says whether this clone's own config had any of it. What the user has set elsewhere stays.
fn remove_driver(ws: &Workspace) -> Result<bool> {
    let is_local = |key: &str| {
        ws.repo
            .run_git(&["config", "--local", "--get", key])
            .is_ok()
    };
    let mut changed = false;
    for section in DRIVER_SECTIONS {
        if is_local(&format!("{section}.driver")) || is_local(&format!("{section}.name")) {
            let arguments = ["config", "--local", "--remove-section", section];
            ws.repo.run_git(&arguments)?;
            changed = true;
        }
    }
    Ok(changed)
}

/// In an attributes file a space would end the pattern, unless it is quoted as in C.
fn attribute_pattern(path: &str) -> String {
    let pattern = literal_pattern(path);
    if !pattern.contains([' ', '\t', '"']) {
        return pattern;
    }
    let escaped = pattern.replace('\\', r"\\").replace('"', "\\\"");
    format!("\"{escaped}\"")
}

fn our_hook(ws: &Workspace, name: &str, catalog: &str) -> Hook {
    let command = if catalog == DEFAULT_CATALOG {
        format!("git-claims hook {name}")
    } else {
        format!("git-claims --catalog={} hook {name}", shell_word(catalog))
    };
    ws.repo.hook(name, command)
}

/// Git has to find this program when it runs a hook or the driver.
pub(super) fn warn_unless_on_path(ws: &Workspace) {
    let program = format!("git-claims{}", std::env::consts::EXE_SUFFIX);
    let folders = std::env::var_os("PATH").unwrap_or_default();
    if !std::env::split_paths(&folders).any(|folder| folder.join(&program).is_file()) {
        ws.notify(SetupNotice::NotOnPath);
    }
}
