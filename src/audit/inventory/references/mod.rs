//! The places where live code, or what builds and runs it, refers to something that is not there.
//!
//! Each kind of reference is one file. Each asks for two witnesses: the reference does not resolve,
//! and nothing shows that a build, a library or another server supplies its target.

mod commands;
mod containers;
mod dependencies;
mod file_routes;
mod handlers;
mod imports;
mod links;
mod methods;
mod names;
mod packages;
mod pages;
mod program;
mod requests;
mod routes;
mod served;
mod supplied;
#[cfg(test)]
mod tests;
mod yaml;

use serde::{Deserialize, Serialize};

use self::program::Program;
pub(super) use self::program::is_output;
use self::supplied::Supplied;
use super::Scan;
use super::untracked::UntrackedPaths;
use crate::audit::words::re;
use crate::catalog::{Lines, Place};
use crate::code::{CodeFile, Codebase, Reach};
use crate::syntax::{Definition, SymbolKind};

/// A remark on a reference stands on its line, or at most this many above it.
const REMARK_LINES: u32 = 3;

#[derive(Clone, Serialize, Deserialize)]
pub struct BrokenReference {
    pub target: Target,
    pub path: String,
    pub line: u32,
    /// What a plan may call the code that has it: a function and its routes, or a script.
    pub holders: Vec<String>,
    /// The product or its build meets it, and not only a chore that someone may run by hand.
    pub is_central: bool,
    /// A comment beside it says that its target is still to come.
    pub is_foreseen: bool,
}

/// What is not there.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Target {
    /// As the import writes it.
    Module(String),
    Export {
        name: String,
        file: String,
    },
    Method {
        name: String,
        class: String,
    },
    Package(String),
    /// No method is served at the path.
    Route(String),
    RouteMethod {
        method: String,
        path: String,
    },
    Page {
        path: String,
        /// A user is sent there on the way through a task, and not only offered it in a menu.
        is_in_flow: bool,
    },
    /// A Tauri command or an Electron channel.
    Handler(String),
    /// One that a command runs.
    ScriptFile(String),
    PackageScript(String),
    ContainerFile(String),
    CopiedFile(String),
}

/// What each kind of reference is looked for in.
struct Search<'c> {
    code: &'c Codebase,
    program: Program<'c>,
    supplied: Supplied<'c>,
}

/// `text_of` reads a file that the code model leaves out, such as a lock file.
pub(super) fn find(
    code: &Codebase,
    reach: &Reach,
    scans: &[Scan],
    untracked: &[UntrackedPaths],
    text_of: &dyn Fn(&str) -> Option<String>,
) -> Vec<BrokenReference> {
    let search = Search {
        code,
        program: Program::new(code, reach, scans),
        supplied: Supplied::new(code, untracked),
    };
    let mut found = imports::find(&search);
    found.extend(names::find(&search));
    found.extend(dependencies::find(&search, text_of));
    found.extend(requests::find(&search));
    found.extend(links::find(&search));
    found.extend(handlers::find(&search));
    found.extend(commands::find(&search));
    found.extend(containers::find(&search));
    found
}

impl BrokenReference {
    fn new(target: Target, file: &CodeFile, line: u32, is_central: bool) -> Self {
        let mut holders = Vec::new();
        if let Some(function) = outermost_function(file, line) {
            holders.push(function.name().to_owned());
            let texts = function.attributes.iter().filter_map(|it| it.first_text());
            holders.extend(texts.filter(|it| it.starts_with('/')).map(String::from));
        }
        Self {
            target,
            path: file.path.clone(),
            line,
            holders,
            is_central,
            is_foreseen: is_foreseen(file, line),
        }
    }

    pub fn place(&self) -> Place {
        Place {
            path: self.path.clone(),
            lines: Some(Lines::only(self.line)),
        }
    }
}

impl Target {
    /// As the code writes it.
    pub fn name(&self) -> &str {
        match self {
            Self::Module(name)
            | Self::Export { name, .. }
            | Self::Method { name, .. }
            | Self::Package(name)
            | Self::Route(name)
            | Self::RouteMethod { path: name, .. }
            | Self::Page { path: name, .. }
            | Self::Handler(name)
            | Self::ScriptFile(name)
            | Self::PackageScript(name)
            | Self::ContainerFile(name)
            | Self::CopiedFile(name) => name,
        }
    }
}

fn outermost_function(file: &CodeFile, line: u32) -> Option<&Definition> {
    file.outline
        .definitions
        .iter()
        .find(|found| found.kind == SymbolKind::Function && found.lines.contains(line))
}

fn is_foreseen(file: &CodeFile, line: u32) -> bool {
    let foresees = re!(r"(?i)\b(todo|future|placeholder|not yet|will be|coming soon|for now)\b");
    let near = line.saturating_sub(REMARK_LINES)..=line;
    let mut comments = file.outline.comments.iter();
    comments.any(|it| near.contains(&it.line) && foresees.is_match(&it.text))
}

fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start().len()
}
