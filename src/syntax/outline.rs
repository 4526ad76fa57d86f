//! What one file says, as plain data that can be cached.
//!
//! Offsets are bytes from the start of the file, and lines count from 1.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::catalog::{Lines, vocabulary};

vocabulary! {
    /// What a name stands for.
    SymbolKind {
        Function = "function",
        Type = "type",
        Module = "module",
        Value = "value",
        Member = "member",
        Test = "test",
        Section = "section",
    }
}

/// Everything that anchors, test links and the audit know of a file.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Outline {
    /// The names of the package or namespace that the whole file is in.
    pub package: Vec<String>,
    /// In the order in which they start.
    pub definitions: Vec<Definition>,
    pub references: Vec<Reference>,
    pub imports: Vec<Import>,
    /// The modules that it declares, and whose code is in other files.
    pub submodules: Vec<String>,
    /// Only those that are given a string literal, which is how programs name things for users.
    pub calls: Vec<Call>,
    pub literals: Vec<Literal>,
    pub fallbacks: Vec<Fallback>,
    pub comments: Vec<Comment>,
    /// The statement that makes a module's default export.
    pub default_export: Option<Lines>,
    /// Code that only a design tool runs.
    pub previews: Vec<Lines>,
    /// Tests and suites that are known by titles, in the order in which they start.
    pub groups: Vec<Group>,
    /// Code in which no test is run, or expected to pass.
    pub skipped: Vec<Range<usize>>,
    /// The first line that the grammar could not read. The code may still be valid.
    pub error_line: Option<u32>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Definition {
    /// From the outermost name inwards.
    pub path: Vec<String>,
    pub kind: SymbolKind,
    /// With its attributes, and whatever only wraps it, such as `export`.
    pub lines: Lines,
    pub bytes: Range<usize>,
    pub name_offset: usize,
    /// Attributes, annotations or decorators.
    pub attributes: Vec<Call>,
    /// For a section, what follows the `#` in a link to it, for each site that shows Markdown.
    pub link_names: Vec<String>,
    pub signature: Signature,
    pub body: Option<Body>,
    /// The names in what a type extends or implements.
    pub supertypes: Vec<String>,
    /// What a constant or a field is set to, if that is short: `3`, `"utf-8"` or `5*1024`.
    pub value: Option<String>,
    /// It, or a suite around it, is marked as not to be run.
    pub is_skipped: bool,
    /// It is there to be overridden.
    pub is_abstract: bool,
    /// It only declares what another file defines, as a prototype does.
    pub is_forward: bool,
    /// How a digest finds it again in the tree.
    pub(super) nodes: Vec<NodeAddress>,
}

impl Definition {
    pub(super) fn new(
        path: Vec<String>,
        kind: SymbolKind,
        lines: Lines,
        bytes: Range<usize>,
    ) -> Self {
        Self {
            path,
            kind,
            lines,
            name_offset: bytes.start,
            bytes,
            attributes: Vec::new(),
            link_names: Vec::new(),
            signature: Signature::default(),
            body: None,
            supertypes: Vec::new(),
            value: None,
            is_skipped: false,
            is_abstract: false,
            is_forward: false,
            nodes: Vec::new(),
        }
    }

    pub fn name(&self) -> &str {
        self.path.last().map_or("", String::as_str)
    }

    /// The types, modules or suites around it.
    pub fn owners(&self) -> &[String] {
        self.path.split_last().map_or(&[], |(_, owners)| owners)
    }
}

/// A call such as `describe(title, …)` or `it(title, …)`, whether or not it is a definition.
#[derive(Debug, Serialize, Deserialize)]
pub struct Group {
    /// `None` if it is no literal.
    pub title: Option<String>,
    pub bytes: Range<usize>,
    /// It is run for each row of a table, which fills in its title.
    pub has_rows: bool,
}

/// Identifies a node in any parse of the same bytes.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct NodeAddress {
    pub bytes: Range<usize>,
    pub kind_id: u16,
}

/// What tells overloads apart.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Signature {
    /// Such as `<T>`, in a language where that makes another overload.
    pub generics: String,
    pub parameters: Vec<Parameter>,
    /// Such as `const`, likewise.
    pub qualifiers: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Parameter {
    /// Empty if it has none.
    pub name: String,
    /// Empty if none is written.
    pub type_name: String,
    /// As it is written, without its default and its attributes.
    pub declaration: String,
    pub has_default: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Body {
    pub bytes: Range<usize>,
    pub effect: Effect,
}

/// What a function's body does, as far as its tokens show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Effect {
    /// It begins by panicking or throwing.
    GivesUp,
    /// At most it logs, and returns a constant.
    Nothing,
    Works,
}

/// A name that the code uses.
#[derive(Debug, Serialize, Deserialize)]
pub struct Reference {
    pub name: String,
    /// `env` in `process.env.HOME`.
    pub receiver: Option<String>,
    /// One for each use.
    pub lines: Vec<u32>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Import {
    /// Each name and string in the statement.
    pub names: Vec<String>,
    /// As it is written: `./net`, `..net` or `java.util.List`. `None` if it is computed.
    pub module: Option<String>,
    /// The names that it picks out. With none, it takes the module as a whole.
    pub bindings: Vec<Binding>,
    /// It passes the names on to whoever imports this file.
    pub is_reexport: bool,
    pub lines: Lines,
}

/// One name that an import brings in.
#[derive(Debug, Serialize, Deserialize)]
pub struct Binding {
    /// As the module calls it.
    pub name: String,
    /// As the importing file calls it.
    pub local: String,
}

impl Binding {
    /// The name of a module's default export.
    pub const DEFAULT: &str = "default";
}

/// A call, a macro, an index such as `environ["HOME"]`, or an attribute.
#[derive(Debug, Serialize, Deserialize)]
pub struct Call {
    pub name: String,
    /// `app` in `app.get(…)`, and `Flags` in `cmd.Flags().Bool(…)`. Empty if it has no name.
    pub receiver: Option<String>,
    /// The name of the call that this one is an argument of.
    pub within: Option<String>,
    pub is_attribute: bool,
    pub arguments: Vec<Argument>,
    pub line: u32,
}

impl Call {
    /// The string literal that is its first argument.
    pub fn first_text(&self) -> Option<&str> {
        self.arguments.first()?.text()
    }

    pub fn argument(&self, name: &str) -> Option<&Argument> {
        self.arguments
            .iter()
            .find(|argument| argument.name.as_deref() == Some(name))
    }

    pub fn has_receiver(&self, receiver: &str) -> bool {
        self.receiver.as_deref() == Some(receiver)
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Argument {
    /// The name that it begins with: `long` in `long`, in `long = "x"` and in `long("x")`.
    pub name: Option<String>,
    /// Its string literals, and those of a list or call directly in it.
    pub texts: Vec<String>,
    /// What it is, after any `name =`, if that is short: `3`, `"utf-8"` or `5*1024`.
    pub code: Option<String>,
}

impl Argument {
    /// Its content, if it is a string literal.
    pub fn text(&self) -> Option<&str> {
        match self.name {
            None => self.texts.first().map(String::as_str),
            Some(_) => None,
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Literal {
    /// Without its quotes.
    pub text: String,
    /// `name` in `name = "x"` and in `name: "x"`.
    pub key: Option<String>,
    pub line: u32,
}

/// What stands in for a name that has no value: `80` in `env.PORT ?? 80`.
#[derive(Debug, Serialize, Deserialize)]
pub struct Fallback {
    pub name: String,
    pub value: String,
    pub line: u32,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Comment {
    /// With its markers.
    pub text: String,
    pub line: u32,
    /// No code comes before it on its line.
    pub stands_alone: bool,
}
