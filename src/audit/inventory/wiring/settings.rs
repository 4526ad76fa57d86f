//! Settings that the product loads, and whose values it never looks at.

use rayon::iter::{IndexedParallelIterator, IntoParallelRefIterator, ParallelIterator};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::audit::words::{folded, parts};
use crate::catalog::Lines;
use crate::code::paths::name_of;
use crate::code::{CodeFile, Codebase, FileId, Reach, is_translation};
use crate::syntax::{Definition, SymbolKind};
use crate::text::identifiers;

/// The last word in the name of a type that holds the product's settings.
const HOLDERS: [&str; 4] = ["settings", "config", "configuration", "properties"];
/// What the names of a field's accessors begin with.
const ACCESSORS: [&str; 3] = ["get", "is", "has"];
/// These files only give settings their values. Any other may read one, as a template does.
const SOURCES_OF_VALUES: [&str; 4] = [".env", "env.", "application", "appsettings"];

#[derive(Clone, Serialize, Deserialize)]
pub struct UnreadSetting {
    pub name: String,
    /// The type that it is a field of.
    pub holder: String,
    pub path: String,
    pub lines: Lines,
}

pub(super) fn find(code: &Codebase, reach: &Reach) -> Vec<UnreadSetting> {
    let mut fields: Vec<(FileId, &Definition)> = Vec::new();
    for (id, file) in code.files.iter().enumerate() {
        if reach.is_judged(id) && file.outline.error_line.is_none() {
            let definitions = file.outline.definitions.iter();
            let settings =
                definitions.filter(|it| is_setting(it) && reach.is_live(id, it.lines.end));
            fields.extend(settings.map(|field| (id, field)));
        }
    }
    if fields.is_empty() {
        return Vec::new();
    }
    let read = names_that_are_read(code, &fields);
    let is_read = |field: &Definition| read.contains(&folded(field.name()));
    let mut unread = Vec::new();
    for siblings in fields.chunk_by(|a, b| a.0 == b.0 && a.1.owners() == b.1.owners()) {
        // If most fields go unread, the whole is handed to something that reads them.
        let read_count = siblings.iter().filter(|(_, it)| is_read(it)).count();
        if read_count * 2 <= siblings.len() {
            continue;
        }
        for &(id, field) in siblings.iter().filter(|(_, it)| !is_read(it)) {
            unread.push(UnreadSetting {
                name: field.name().into(),
                holder: field.owners().last().cloned().unwrap_or_default(),
                path: code.files[id].path.clone(),
                lines: field.lines,
            });
        }
    }
    unread
}

fn is_setting(field: &Definition) -> bool {
    let holder = field.owners().last().map(|owner| parts(owner));
    let last_word = holder.and_then(|mut words| words.pop()).unwrap_or_default();
    // One word is too common a name to tell its uses from another's.
    matches!(field.kind, SymbolKind::Member | SymbolKind::Value)
        && HOLDERS.contains(&last_word.as_str())
        && parts(field.name()).len() > 1
        && !["model_config", "env_file"].contains(&field.name())
}

/// Those of the fields' folded names that the product has anywhere but in a declaration.
fn names_that_are_read(code: &Codebase, fields: &[(FileId, &Definition)]) -> FxHashSet<String> {
    let mut declarations: FxHashSet<(FileId, u32)> = FxHashSet::default();
    let mut sought = FxHashSet::default();
    for (id, field) in fields {
        declarations.extend((field.lines.start..=field.lines.end).map(|line| (*id, line)));
        sought.insert(folded(field.name()));
    }
    let is_ascii = sought.iter().all(|name| name.is_ascii());
    let read_in = |(id, file): (FileId, &CodeFile)| {
        let mut read = Vec::new();
        for name in names_in(file, |line| !declarations.contains(&(id, line))) {
            if is_ascii && !name.is_ascii() {
                continue;
            }
            let name = folded(name);
            let fields = ACCESSORS.iter().filter_map(|verb| name.strip_prefix(verb));
            read.extend(
                fields
                    .chain([&*name])
                    .filter_map(|it| sought.get(it))
                    .cloned(),
            );
        }
        read
    };
    code.files
        .par_iter()
        .enumerate()
        .flat_map_iter(read_in)
        .collect()
}

fn names_in(file: &CodeFile, is_use: impl Fn(u32) -> bool) -> FxHashSet<&str> {
    let mut names = FxHashSet::default();
    if file.is_product_source() {
        let references = file.outline.references.iter();
        let used = references.filter(|it| it.lines.iter().any(|&line| is_use(line)));
        names.extend(used.map(|reference| reference.name.as_str()));
        for literal in file.outline.literals.iter().filter(|it| is_use(it.line)) {
            names.extend(identifiers(&literal.text));
        }
    } else if may_read_fields(file) {
        names.extend(identifiers(&file.text));
    }
    names
}

fn may_read_fields(file: &CodeFile) -> bool {
    let name = name_of(&file.path);
    file.language.is_none()
        && !is_translation(name)
        && !SOURCES_OF_VALUES.iter().any(|it| name.starts_with(it))
}
