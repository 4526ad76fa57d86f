//! Whether a test file has any way to the product. Whatever is not known counts as one.

use rustc_hash::FxHashSet;

use super::{own_words, words};
use crate::audit::words::parts;
use crate::code::paths::name_of;
use crate::code::{CodeFile, Codebase, FileClass, FileId, ImportTarget};
use crate::syntax::{Definition, Import, SymbolKind};

/// In the others, a runner's settings or a build file load code that no test file shows.
const LANGUAGES: [&str; 10] = [
    "javascript",
    "typescript",
    "python",
    "rust",
    "go",
    "java",
    "kotlin",
    "csharp",
    "swift",
    "php",
];

pub enum Contact {
    Possible,
    /// It only reads the product's source files.
    AsText,
    None,
}

/// What a test could use without importing it.
pub struct Surroundings<'c> {
    code: &'c Codebase,
    /// What the product and the tests' helpers define, with the language of each.
    names: FxHashSet<(&'static str, &'c str)>,
    product_languages: FxHashSet<&'static str>,
    /// Without their folders.
    source_files: FxHashSet<&'c str>,
    /// A suite that another file imports may be handed the product by it.
    imported_scripts: FxHashSet<&'c str>,
}

impl<'c> Surroundings<'c> {
    pub fn of(code: &'c Codebase) -> Self {
        let mut around = Self {
            code,
            names: FxHashSet::default(),
            product_languages: FxHashSet::default(),
            source_files: FxHashSet::default(),
            imported_scripts: FxHashSet::default(),
        };
        for file in &code.files {
            if file.is_product_source() {
                around.product_languages.insert(family_of(file));
                around.source_files.insert(name_of(&file.path));
            }
            for target in file.targets.iter().filter(|_| file.is_javascript()) {
                if let ImportTarget::Local(ids) = target {
                    let paths = ids.iter().map(|&id| code.files[id].path.as_str());
                    around.imported_scripts.extend(paths);
                }
            }
            for found in &file.outline.definitions {
                if is_seen_without_import(file, found) {
                    around.names.insert((family_of(file), found.name()));
                }
            }
        }
        around
    }

    pub fn contact_of(&self, file: &CodeFile) -> Contact {
        let outline = &file.outline;
        let file_words = own_words(file);
        let is_readable = LANGUAGES.contains(&file.language_name())
            && self.product_languages.contains(family_of(file))
            && (file.is_javascript() || !outline.imports.is_empty())
            && outline.submodules.is_empty();
        if !is_readable
            || file_words.iter().any(|word| words::is_about_shape(word))
            || parts(name_of(&file.path))
                .iter()
                .any(|it| words::is_a_sample(it))
            || self.imported_scripts.contains(file.path.as_str())
            || self.imports_a_way(file)
            || self.names_a_way(file)
            || asks_for_fixtures(file)
        {
            return Contact::Possible;
        }
        let mut references = outline.references.iter();
        if !references.any(|it| words::reads_files(&it.name)) {
            return Contact::None;
        }
        // What it reads, it may run as a page's script.
        let mut references = outline.references.iter();
        if references.any(|it| matches!(it.name.as_str(), "eval" | "createElement")) {
            return Contact::Possible;
        }
        // One that only sees which files there are tests the repository's shape.
        let mut references = outline.references.iter();
        if !references.any(|it| words::reads_contents(&it.name)) {
            return Contact::Possible;
        }
        // A test of settings or of data is meant to read them.
        let mut paths = outline.literals.iter().map(|it| name_of(&it.text));
        if paths.any(|name| self.source_files.contains(name)) {
            Contact::AsText
        } else {
            Contact::Possible
        }
    }

    fn imports_a_way(&self, file: &CodeFile) -> bool {
        let mut imports = file.outline.imports.iter().zip(&file.targets);
        imports.any(|(import, target)| match (target, &import.module) {
            (ImportTarget::Package(_), Some(module)) => !words::is_inert(module),
            (ImportTarget::Local(ids), _) if file.is_javascript() => {
                !is_mocked(file, import) && !self.brings_only_types(file, import, ids)
            }
            _ => true,
        })
    }

    fn brings_only_types(&self, file: &CodeFile, import: &Import, from: &[FileId]) -> bool {
        let is_type = |name: &str| {
            let mut modules = from.iter().map(|&id| &self.code.files[id]);
            modules.any(|module| defines_only_a_type(module, name))
        };
        file.line(import.lines.start).starts_with("import type ")
            || (!import.bindings.is_empty() && import.bindings.iter().all(|it| is_type(&it.name)))
    }

    fn names_a_way(&self, file: &CodeFile) -> bool {
        let definitions = file.outline.definitions.iter();
        let own: FxHashSet<&str> = definitions.map(Definition::name).collect();
        let is_javascript = file.is_javascript();
        let bindings = file.outline.imports.iter().flat_map(|it| &it.bindings);
        let imported: FxHashSet<&str> = bindings.map(|it| it.local.as_str()).collect();
        file.outline.references.iter().any(|reference| {
            let name = reference.name.as_str();
            let is_known =
                self.names.contains(&(family_of(file), name)) && !imported.contains(name);
            match reference.receiver.as_deref() {
                _ if own.contains(name) => false,
                _ if !is_javascript => words::leads_out(name) || is_known,
                // A set-up file may have put the product there. `global.fetch` is being replaced.
                Some("window" | "global" | "globalThis") => {
                    is_known || name.starts_with(char::is_uppercase)
                }
                // `pattern.exec` starts nothing.
                Some(_) => name == "meta" || name.ends_with("Actual"),
                None => words::leads_out(name) || (is_known && is_called_or_opened(file, name)),
            }
        })
    }
}

/// As a local variable of the same name most often is not.
fn is_called_or_opened(file: &CodeFile, name: &str) -> bool {
    let is_object = name.starts_with(char::is_uppercase) && file.text.contains(&format!("{name}."));
    is_object || file.text.contains(&format!("{name}("))
}

/// Languages whose code can call each other's have one name.
fn family_of(file: &CodeFile) -> &'static str {
    match file.language_name() {
        "typescript" => "javascript",
        "kotlin" => "java",
        other => other,
    }
}

fn is_seen_without_import(file: &CodeFile, found: &Definition) -> bool {
    let is_outermost = found.owners().is_empty();
    match family_of(file) {
        _ if found.kind == SymbolKind::Test => false,
        // A runner may load any of these as globals.
        "javascript" => is_outermost && !is_a_suite(file),
        "python" => is_outermost && name_of(&file.path) == "conftest.py",
        // A method of one word is as likely the standard library's, and its type has to be named.
        _ => is_outermost || found.kind == SymbolKind::Type || is_extension(file, found),
    }
}

fn is_a_suite(file: &CodeFile) -> bool {
    file.path.contains(".test.") || file.path.contains(".spec.")
}

/// Whether it may be called on a value of a type that is not the product's.
fn is_extension(file: &CodeFile, found: &Definition) -> bool {
    file.class == FileClass::Product
        && found.kind == SymbolKind::Function
        && parts(found.name()).len() > 1
}

/// Whether the test replaces the whole module.
fn is_mocked(file: &CodeFile, import: &Import) -> bool {
    let mut mocks = file.outline.calls.iter().filter(|it| it.name == "mock");
    mocks.any(|call| call.first_text() == import.module.as_deref())
        && !file.text.contains("spy: true")
}

fn defines_only_a_type(module: &CodeFile, name: &str) -> bool {
    let definitions = module.outline.definitions.iter();
    let mut namesakes = definitions.filter(|it| it.path == [name]).peekable();
    namesakes.peek().is_some()
        && namesakes.all(|found| {
            let before = module.text.get(..found.name_offset).unwrap_or_default();
            before.ends_with("interface ") || before.ends_with("type ")
        })
}

/// A pytest plugin's fixture may be a client, a browser or a database.
fn asks_for_fixtures(file: &CodeFile) -> bool {
    if file.language_name() != "python" {
        return false;
    }
    let definitions = &file.outline.definitions;
    let own: FxHashSet<&str> = definitions.iter().map(Definition::name).collect();
    definitions.iter().any(|function| {
        let has = |name: &str| function.attributes.iter().any(|it| it.name == name);
        let is_served = function.kind == SymbolKind::Test || has("fixture");
        let is_supplied = has("given") || has("parametrize") || has("patch");
        let parameters = function.signature.parameters.iter();
        let mut names = parameters.map(|it| it.declaration.split(':').next().unwrap_or_default());
        has("usefixtures")
            || (is_served
                && !is_supplied
                && names.any(|name| !own.contains(name) && !words::is_own_fixture(name)))
    })
}
