//! The code that the product runs, apart from chores and from what is only kept to be copied.

use rustc_hash::FxHashSet;

use super::outermost_function;
use super::served::imports_a_server;
use crate::audit::inventory::Scan;
use crate::audit::words::re;
use crate::code::paths::{folder_of, name_of};
use crate::code::{CodeFile, Codebase, FileClass, FileId, ImportTarget, Projects, Reach};
use crate::text::is_listed;

/// What lies in these is whole only somewhere else, or was put aside.
const INERT_FOLDERS: &str = "template templates scaffold scaffolds skeleton boilerplate stubs \
    blueprints starters snippets sample samples demo demos playground archive archived backup \
    backups legacy old deprecated mocks";
const CHORE_FOLDERS: &str = "scripts script tools hack benchmark benchmarks bench extras contrib";
/// What the files at which a product starts are called, before their first dot.
const FRONT_DOORS: &str = "main app App server cli __main__ wsgi asgi manage urls handler \
    lambda_function page layout route middleware _layout +page +server +layout extension preload";

pub struct Program<'c> {
    code: &'c Codebase,
    reach: &'c Reach,
    pub projects: Projects<'c>,
    /// By file: imports lead to it from a front door.
    is_central: Vec<bool>,
    /// By file: imports lead to it from a server.
    is_on_server: Vec<bool>,
    /// By file: it is the product's own, and is loaded.
    is_part: Vec<bool>,
    used_names: FxHashSet<&'c str>,
}

impl<'c> Program<'c> {
    pub fn new(code: &'c Codebase, reach: &'c Reach, scans: &[Scan]) -> Self {
        let is_part = |(id, file): (FileId, &CodeFile)| {
            file.class == FileClass::Product
                && reach.is_loaded(id)
                && !lies_in_any(file, INERT_FOLDERS)
                && !is_hidden_source(file)
                && !scans[id].is_output
        };
        let mut program = Self {
            code,
            reach,
            projects: Projects::of(code),
            is_central: Vec::new(),
            is_on_server: Vec::new(),
            is_part: code.files.iter().enumerate().map(is_part).collect(),
            used_names: FxHashSet::default(),
        };
        let (mut front_doors, mut servers) = (Vec::new(), Vec::new());
        for (id, file) in program.files() {
            if program.is_front_door(file) {
                front_doors.push(id);
            }
            if imports_a_server(file) {
                servers.push(id);
            }
            for reference in &file.outline.references {
                if reference.lines.iter().any(|&line| reach.is_live(id, line)) {
                    program.used_names.insert(&reference.name);
                }
            }
        }
        program.is_central = imported_from(code, front_doors);
        program.is_on_server = imported_from(code, servers);
        program
    }

    /// The product's files that are loaded, with its manifests and settings.
    pub fn files(&self) -> Vec<(FileId, &'c CodeFile)> {
        let mut files: Vec<_> = self.code.files.iter().enumerate().collect();
        files.retain(|&(id, _)| self.is_part[id]);
        files
    }

    pub fn is_central(&self, file: FileId) -> bool {
        self.is_central[file]
    }

    pub fn is_on_server(&self, file: FileId) -> bool {
        self.is_on_server[file]
    }

    /// A function that is only an object's property is live with its object, so its name is asked
    /// for too.
    pub fn runs(&self, id: FileId, line: u32) -> bool {
        let file = &self.code.files[id];
        let is_called = outermost_function(file, line).is_none_or(|function| {
            let default_export = file.outline.default_export;
            self.used_names.contains(function.name())
                || !function.attributes.is_empty()
                || default_export.is_some_and(|lines| lines.overlaps(function.lines))
        });
        self.reach.is_live(id, line) && is_called
    }

    fn is_front_door(&self, file: &'c CodeFile) -> bool {
        let project = self.projects.folder_of(file);
        let inside = file.path[project.len()..].trim_start_matches('/');
        let inside = inside.strip_prefix("src/").unwrap_or(inside);
        let stem = name_of(inside).split('.').next().unwrap_or_default();
        let is_found = is_listed(stem, FRONT_DOORS)
            || (stem == "index"
                && matches!(folder_of(inside), "" | "main" | "preload" | "renderer"))
            || (inside.starts_with("pages/") && self.projects.names_any(file, &["\"next\""]));
        is_found && !lies_in_any(file, CHORE_FOLDERS)
    }
}

/// By file: it is one of these, or imports lead to it from one.
fn imported_from(code: &Codebase, mut due: Vec<FileId>) -> Vec<bool> {
    let mut is_reached = vec![false; code.files.len()];
    while let Some(id) = due.pop() {
        if std::mem::replace(&mut is_reached[id], true) {
            continue;
        }
        for target in &code.files[id].targets {
            if let ImportTarget::Local(imported) = target {
                due.extend(imported);
            }
        }
    }
    is_reached
}

/// Source in a hidden file or folder is there for an editor or another tool.
fn is_hidden_source(file: &CodeFile) -> bool {
    let is_hidden = |part: &str| part.starts_with('.') && !is_listed(part, ".github .server");
    file.language.is_some() && file.path.split('/').any(is_hidden)
}

/// Whether it is the product's source, and a bundler or a generator wrote it.
pub fn is_output(file: &CodeFile) -> bool {
    let mark = re!(concat!(
        r"function ?\((require|_dereq_), ?module, ?exports\)|__webpack_require__",
        r"|(?m)^//# sourceMappingURL=|^(//|#|/?\*| \*).*(@generated|DO NOT EDIT)",
    ));
    file.is_product_source() && mark.is_match(&file.text)
}

fn lies_in_any(file: &CodeFile, folders: &str) -> bool {
    // Below these, a folder is named for a feature of the product.
    let is_outer = |folder: &&str| !is_listed(folder, "app components pages routes features");
    let mut outer = folder_of(&file.path).split('/').take_while(is_outer);
    outer.any(|folder| is_listed(folder.trim_matches('_'), folders))
}
