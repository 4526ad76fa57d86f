//! The names that one version of a file defines, as far as a document could name them.

use super::words::{is_comment, is_compound, is_word_char};
use super::{Defined, DriftKind, flags};
use crate::audit::words::re;
use crate::code::paths::name_of;
use crate::code::{Declared, Outlines, ecosystems, frameworks};
use crate::syntax::{Definition, Outline, SymbolKind};

/// A member of one of these is a setting, as in `options.maxIdle`.
const SETTINGS_HOLDERS: [&str; 6] = ["options", "opts", "config", "conf", "cfg", "settings"];
/// A longer line is data or minified code, and defines nothing that is documented.
const MAX_LINE_BYTES: usize = 1000;

/// One version of a file, and what has been found in it so far.
struct Reader<'t> {
    path: &'t str,
    lines: Vec<&'t str>,
    defined: Vec<Defined>,
}

/// Symbols, parameters, flags, variables and settings.
pub fn read(outlines: &Outlines, path: &str, text: &str) -> Vec<Defined> {
    let mut reader = Reader {
        path,
        lines: text.lines().collect(),
        defined: Vec::new(),
    };
    match outlines.read(path, text.as_bytes()) {
        Some(file) => {
            reader.read_outline(&file.outline);
            match file.language.name() {
                "c" | "cpp" => reader.add_switches(),
                "shell" => reader.add_case_arms(),
                _ => {}
            }
        }
        None => reader.read_without_grammar(),
    }
    reader.defined
}

/// The scripts and targets, if the file is a manifest.
pub fn scripts(path: &str, text: &str) -> Vec<Defined> {
    let mut scripts = Vec::new();
    for declared in ecosystems::declarations(path, text) {
        if let Declared::Script { runner } = declared.what
            && declared
                .name
                .starts_with(|first| is_word_char(first) || first == '%')
        {
            scripts.push(Defined {
                kind: DriftKind::Script,
                name: declared.name,
                owners: vec![runner.to_owned()],
                path: path.to_owned(),
                line: Some(declared.lines.start),
            });
        }
    }
    scripts
}

impl<'t> Reader<'t> {
    fn line(&self, number: u32) -> &'t str {
        let line = self.lines.get((number as usize).wrapping_sub(1));
        line.filter(|it| it.len() <= MAX_LINE_BYTES)
            .copied()
            .unwrap_or_default()
    }

    fn add(&mut self, kind: DriftKind, name: &str, line: u32, owners: &[String]) {
        if kind == DriftKind::Flag || is_compound(name) {
            self.defined.push(Defined {
                kind,
                name: name.to_owned(),
                owners: owners.to_vec(),
                path: self.path.to_owned(),
                line: Some(line),
            });
        }
    }

    fn read_outline(&mut self, outline: &Outline) {
        for definition in &outline.definitions {
            self.add_definition(definition);
        }
        for declared in frameworks::declarations(outline) {
            let line = declared.lines.start;
            for name in declared.aliases.iter().chain([&declared.name]) {
                match declared.what {
                    Declared::Flag => self.add_flag(name, line),
                    Declared::EnvironmentVariable => self.add(DriftKind::Variable, name, line, &[]),
                    _ => {}
                }
            }
        }
        for (name, line) in flags::declared_by_hand(outline, |number| self.line(number)) {
            self.add_flag(name, line);
        }
        for literal in &outline.literals {
            self.add(DriftKind::Setting, &literal.text, literal.line, &[]);
        }
        self.add_members(outline);
    }

    fn add_flag(&mut self, name: &str, line: u32) {
        // One letter makes a short flag, which too many programs share.
        if name.len() > 1 {
            self.add(DriftKind::Flag, &format!("--{name}"), line, &[]);
        }
    }

    fn add_definition(&mut self, definition: &Definition) {
        if matches!(definition.kind, SymbolKind::Test | SymbolKind::Section)
            || (definition.is_forward && definition.kind == SymbolKind::Type)
            || self.overrides(definition)
        {
            return;
        }
        let line = definition.lines.start;
        self.add(DriftKind::Symbol, definition.name(), line, &[]);
        for parameter in &definition.signature.parameters {
            self.add(
                DriftKind::Parameter,
                &parameter.name,
                line,
                &definition.path,
            );
        }
    }

    /// Such a name is defined by a base type, which may be a library's.
    fn overrides(&self, definition: &Definition) -> bool {
        let is_mark = |word: &str| word.eq_ignore_ascii_case("override");
        let mut first_line = self.line(definition.lines.start).split_whitespace();
        definition.attributes.iter().any(|it| is_mark(&it.name)) || first_line.any(is_mark)
    }

    /// The members that no declaration lists: `self.max_idle = 3` and `options.maxIdle`.
    fn add_members(&mut self, outline: &Outline) {
        for reference in &outline.references {
            let (name, receiver) = (&reference.name, reference.receiver.as_deref());
            for &line in &reference.lines {
                let after = self.line(line).split_once(name).unwrap_or_default().1;
                match receiver.unwrap_or_default() {
                    "self" | "this" if after.starts_with(" = ") => {
                        self.add(DriftKind::Symbol, name, line, &[]);
                    }
                    holder if SETTINGS_HOLDERS.contains(&holder) && !after.starts_with('(') => {
                        self.add(DriftKind::Setting, name, line, &[]);
                    }
                    _ => {}
                }
            }
        }
    }

    /// The macros that users define and a preprocessor tests. An outline has no directives.
    fn add_switches(&mut self) {
        for number in 1..=self.lines.len() as u32 {
            let line = self.line(number).trim_start();
            if !line.starts_with('#') {
                continue;
            }
            let tested = re!(r"(?:^# *ifn?def +|^# *(?:el)?if\b.*?\bdefined *\(? *)(\w+)");
            if let Some(found) = tested.captures(line) {
                self.add(DriftKind::Setting, &found[1], number, &[]);
            }
        }
    }

    /// A shell script's flags are bare patterns, which an outline does not list.
    fn add_case_arms(&mut self) {
        for number in 1..=self.lines.len() as u32 {
            for name in flags::in_case_arm(self.line(number)) {
                self.add_flag(name, number);
            }
        }
    }

    /// With no grammar, only what can hardly be anything but a definition counts.
    fn read_without_grammar(&mut self) {
        let name = name_of(self.path);
        let (kind, pattern) = if name == "CMakeLists.txt" || name.ends_with(".cmake") {
            (DriftKind::Setting, re!(r"^ *option *\( *(\w+)"))
        } else {
            let after_keyword = re!(r"(?x) ^\s* (?:[a-z]+\ ){0,3}
                (?:def|defmacro|fn|fun|func|function|class|struct|enum|trait|interface)
                \ (\w+) \s* (?:[(\[{<:]|do$|extends\ |$)");
            (DriftKind::Symbol, after_keyword)
        };
        for number in 1..=self.lines.len() as u32 {
            let line = self.line(number);
            if let Some(found) = pattern.captures(line).filter(|_| !is_comment(line)) {
                self.add(kind, &found[1], number, &[]);
            }
        }
    }
}
