//! Cuts a file into units, each of which is live or dead as a whole.

use std::cell::LazyCell;

use rustc_hash::FxHashSet;

use super::mentions;
use super::starts::{self, Start};
use crate::catalog::Lines;
use crate::code::CodeFile;
use crate::syntax::{Definition, Import, SymbolKind};
use crate::text::identifiers;

/// The unit of whatever stands in no function or type.
pub const TOP: usize = 0;
/// The unit of the import statements, whose names are not uses.
const IMPORTS: usize = 1;
/// The unit of the statements that only pass names on.
const REEXPORTS: usize = 2;

pub struct Unit<'c> {
    /// Its place in the outline.
    pub definition: Option<usize>,
    pub name: &'c str,
    pub is_type: bool,
    /// The type that it is a member of.
    pub owner: Option<&'c str>,
    /// It can only be used by code that also names its owner.
    pub needs_owner: bool,
    pub start: Start,
    pub is_default_export: bool,
    /// The names in its code.
    pub uses: Vec<&'c str>,
    /// The names in its strings, which may mean code in any language.
    pub mentions: Vec<&'c str>,
    /// Its strings that may name a file.
    pub texts: Vec<&'c str>,
}

impl Unit<'_> {
    fn unnamed(start: Start) -> Self {
        Self {
            definition: None,
            name: "",
            is_type: false,
            owner: None,
            needs_owner: false,
            start,
            is_default_export: false,
            uses: Vec::new(),
            mentions: Vec::new(),
            texts: Vec::new(),
        }
    }

    pub fn serves_tests(&self) -> bool {
        self.start == Start::Never
    }
}

pub struct Units<'c> {
    pub list: Vec<Unit<'c>>,
    /// By line, from 1.
    pub of_line: Vec<usize>,
    /// For each definition, its own unit or the one that it lies in.
    pub of_definition: Vec<usize>,
}

impl<'c> Units<'c> {
    /// The units of a file that cannot be loaded use nothing.
    pub fn of(file: &'c CodeFile, may_be_loaded: bool) -> Self {
        let starts = [Start::OnLoad, Start::OnLoad, Start::WhenOpened];
        let newlines = memchr::memchr_iter(b'\n', file.text.as_bytes()).count();
        let has_open_line = !file.text.is_empty() && !file.text.ends_with('\n');
        let line_count = newlines + usize::from(has_open_line);
        let mut units = Self {
            list: starts.map(Unit::unnamed).into(),
            of_line: vec![TOP; line_count + 2],
            of_definition: Vec::new(),
        };
        if file.language.is_none() {
            if may_be_loaded && mentions::may_name_code(&file.path) {
                let words = FxHashSet::from_iter(identifiers(&file.text));
                units.list[TOP].mentions.extend(words);
                units.list[TOP].texts.push(&file.text);
            }
            return units;
        }
        units.add_definitions(file);
        units.add_statements(file);
        if may_be_loaded {
            units.add_uses(file);
            units.add_strings(file);
        }
        units
    }

    fn add(&mut self, unit: Unit<'c>, lines: Lines, parent: usize) -> usize {
        let index = self.list.len();
        self.list.push(unit);
        for line in self.lines_mut(lines) {
            // A line that two units share stays with whatever is around both.
            *line = if *line == parent { index } else { parent };
        }
        index
    }

    fn lines_mut(&mut self, lines: Lines) -> &mut [usize] {
        let range = lines.start as usize..=lines.end as usize;
        self.of_line.get_mut(range).unwrap_or_default()
    }

    fn add_definitions(&mut self, file: &'c CodeFile) {
        let definitions = &file.outline.definitions;
        let is_reflective = starts::calls_by_computed_name(file);
        let mut open: Vec<usize> = Vec::new();
        for (index, definition) in definitions.iter().enumerate() {
            let has_ended =
                |outer: &mut usize| definitions[*outer].bytes.end < definition.bytes.end;
            while open.pop_if(has_ended).is_some() {}
            let parent = open.last().map(|&outer| &definitions[outer]);
            let around = open.last().map_or(TOP, |&outer| self.of_definition[outer]);
            let is_in_body = open.iter().any(|&outer| has_body(&definitions[outer]));
            let mut own = around;
            if !is_in_body
                && !self.list[around].serves_tests()
                && let Some(mut start) = starts::start_of(file, definition, parent)
            {
                let owner = starts::owner_of(definition, parent);
                if is_reflective && owner.is_some() && start == Start::WhenNamed {
                    start = Start::WithOwner;
                }
                let unit = Unit {
                    definition: Some(index),
                    // Uses are cut into words, so Ruby's `valid?` goes by `valid`.
                    name: identifiers(definition.name()).next().unwrap_or_default(),
                    is_type: definition.kind == SymbolKind::Type,
                    owner,
                    needs_owner: !starts::is_reached_directly(file, definition),
                    ..Unit::unnamed(start)
                };
                own = self.add(unit, definition.lines, around);
            }
            self.of_definition.push(own);
            open.push(index);
        }
    }

    fn add_statements(&mut self, file: &CodeFile) {
        let outline = &file.outline;
        for &lines in &outline.previews {
            let preview = self.list.len();
            self.list.push(Unit::unnamed(Start::Never));
            self.lines_mut(lines).fill(preview);
        }
        if let Some(lines) = outline.default_export {
            let mut unit = self.of_line[lines.start as usize];
            if unit == TOP {
                unit = self.add(Unit::unnamed(Start::WhenNamed), lines, TOP);
            }
            self.list[unit].is_default_export = true;
        }
        let is_package = file.path.ends_with("__init__.py");
        for import in outline.imports.iter().filter(|it| is_bare(file, it)) {
            let passes_on = import.is_reexport || is_package;
            let unit = if passes_on { REEXPORTS } else { IMPORTS };
            for line in self.lines_mut(import.lines) {
                if *line == TOP {
                    *line = unit;
                }
            }
        }
        for list in &outline.definitions {
            if list.name() == "__all__" {
                self.lines_mut(list.lines).fill(REEXPORTS);
            }
        }
    }

    fn add_uses(&mut self, file: &'c CodeFile) {
        // `impl Client` and `extension Client` only add to a type.
        let owners: FxHashSet<&str> = self.list.iter().filter_map(|unit| unit.owner).collect();
        let adds_to_types = matches!(file.language_name(), "rust" | "swift");
        let text = LazyCell::new(|| Vec::from_iter(file.text.lines()));
        let only_adds = |name: &str, line: u32| {
            let words = text.get(line as usize - 1).copied().unwrap_or_default();
            owners.contains(name) && (words.starts_with("impl") || words.contains("extension "))
        };
        for reference in &file.outline.references {
            let mut last = IMPORTS;
            for &line in &reference.lines {
                let unit = self.of_line[line as usize];
                if unit == IMPORTS || unit == last {
                    continue;
                }
                if unit != TOP || !adds_to_types || !only_adds(&reference.name, line) {
                    self.list[unit].uses.extend(identifiers(&reference.name));
                    last = unit;
                }
            }
        }
    }

    fn add_strings(&mut self, file: &'c CodeFile) {
        let imports = file.outline.imports.iter();
        let modules: FxHashSet<&str> = imports.filter_map(|it| it.module.as_deref()).collect();
        for literal in &file.outline.literals {
            if modules.contains(literal.text.as_str()) {
                continue;
            }
            let unit = &mut self.list[self.of_line[literal.line as usize]];
            unit.mentions.extend(mentions::in_string(&literal.text));
            if literal.text.contains('.') && !literal.text.contains('\n') {
                unit.texts.push(&literal.text);
            }
        }
    }
}

/// Whether what is defined inside it is local, or is reached only through it.
fn has_body(definition: &Definition) -> bool {
    !matches!(definition.kind, SymbolKind::Type | SymbolKind::Module)
}

/// Whether the import is a statement that does nothing else, unlike a call to `require`.
fn is_bare(file: &CodeFile, import: &Import) -> bool {
    !import.bindings.is_empty()
        || import.is_reexport
        || matches!(file.language_name(), "rust" | "java")
}
