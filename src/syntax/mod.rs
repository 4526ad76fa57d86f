//! The named things in a file: functions, types and tests through tree-sitter, and sections of Markdown.

mod definitions;
mod sections;
mod tokens;

use std::cell::RefCell;
use std::ops::Range;
use std::path::Path;

pub use definitions::Definition;
pub use tree_sitter::Node;
use tree_sitter::{Parser, Tree};

use crate::catalog::{Lines, vocabulary};

/// Larger source files are generated, and take seconds to parse.
pub const MAX_SOURCE_BYTES: usize = 4 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Language {
    Rust,
    Python,
    TypeScript,
    Tsx,
    JavaScript,
    Go,
    Markdown,
}

impl Language {
    pub fn of(path: &str) -> Option<Self> {
        Some(match Path::new(path).extension()?.to_str()? {
            "rs" => Self::Rust,
            "py" | "pyi" => Self::Python,
            "ts" | "mts" | "cts" => Self::TypeScript,
            "tsx" => Self::Tsx,
            "js" | "mjs" | "cjs" | "jsx" => Self::JavaScript,
            "go" => Self::Go,
            "md" | "mdx" | "markdown" => Self::Markdown,
            _ => return None,
        })
    }

    /// The name of its folder, such as `rust`. TSX is TypeScript.
    pub fn name(self) -> &'static str {
        match self {
            Self::Rust => "rust",
            Self::Python => "python",
            Self::TypeScript | Self::Tsx => "typescript",
            Self::JavaScript => "javascript",
            Self::Go => "go",
            Self::Markdown => "markdown",
        }
    }

    pub fn is_script(self) -> bool {
        matches!(self, Self::TypeScript | Self::Tsx | Self::JavaScript)
    }

    fn grammar(self) -> Option<tree_sitter::Language> {
        let grammar = match self {
            Self::Rust => tree_sitter_rust::LANGUAGE,
            Self::Python => tree_sitter_python::LANGUAGE,
            Self::TypeScript => tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
            Self::Tsx => tree_sitter_typescript::LANGUAGE_TSX,
            Self::JavaScript => tree_sitter_javascript::LANGUAGE,
            Self::Go => tree_sitter_go::LANGUAGE,
            Self::Markdown => return None,
        };
        Some(grammar.into())
    }
}

vocabulary! {
    /// What a name stands for.
    SymbolKind { Function = "function", Type = "type", Module = "module", Value = "value", Member = "member", Test = "test", Section = "section" }
}

/// A parsed source file.
pub struct Source<'d> {
    pub language: Language,
    data: &'d [u8],
    tree: Tree,
}

impl<'d> Source<'d> {
    pub fn parse(language: Language, data: &'d [u8]) -> Option<Self> {
        thread_local!(static PARSER: RefCell<Parser> = RefCell::new(Parser::new()));
        let grammar = language
            .grammar()
            .filter(|_| data.len() <= MAX_SOURCE_BYTES)?;
        let tree = PARSER.with_borrow_mut(|parser| {
            parser
                .set_language(&grammar)
                .ok()
                .and_then(|()| parser.parse(data, None))
        })?;
        Some(Self {
            language,
            data,
            tree,
        })
    }

    pub fn text(&self, node: Node) -> &'d str {
        self.slice(node.byte_range())
    }

    pub fn slice(&self, range: Range<usize>) -> &'d str {
        std::str::from_utf8(&self.data[range]).unwrap_or_default()
    }

    pub fn root(&self) -> Node<'_> {
        self.tree.root_node()
    }
}

/// Visits a node and all below it in order, with its ancestors, and with no recursion. `visit` says whether to go in.
pub fn walk<'t>(top: Node<'t>, mut visit: impl FnMut(Node<'t>, &[Node<'t>]) -> bool) {
    let (mut cursor, mut ancestors) = (top.walk(), Vec::new());
    loop {
        let node = cursor.node();
        if visit(node, &ancestors) && cursor.goto_first_child() {
            ancestors.push(node);
            continue;
        }
        while !cursor.goto_next_sibling() {
            if ancestors.pop().is_none() || !cursor.goto_parent() {
                return;
            }
        }
    }
}

/// Something that an anchor can name.
#[derive(Clone, Debug)]
pub struct Symbol {
    /// From the outermost name inwards.
    pub path: Vec<String>,
    pub kind: SymbolKind,
    pub lines: Lines,
    /// The SHA-256 of its tokens, which a formatter does not change.
    pub tokens: String,
}

impl Symbol {
    pub fn name(&self) -> String {
        self.path.join("::")
    }
}

/// The symbols whose own name passes a test. Digests are costly, so it should pass few.
pub fn symbols(language: Language, data: &[u8], wanted: impl Fn(&str) -> bool) -> Vec<Symbol> {
    if language == Language::Markdown {
        return sections::sections(&String::from_utf8_lossy(data), wanted);
    }
    let Some(source) = Source::parse(language, data) else {
        return Vec::new();
    };
    let found = source
        .definitions()
        .into_iter()
        .filter(|definition| wanted(definition.name()));
    found
        .map(|found| Symbol {
            tokens: tokens::digest(&source, &found.nodes),
            lines: found.lines(),
            kind: found.kind,
            path: found.path,
        })
        .collect()
}

/// The symbols that a typed name such as `Client::retry`, `Client.retry` or `install` may mean.
pub fn lookup(language: Language, data: &[u8], typed: &str) -> Vec<Symbol> {
    let typed = if language == Language::Markdown {
        crate::text::joined(typed.split("::").map(sections::slug), "::")
    } else {
        typed.to_owned()
    };
    let mut found = symbols(language, data, |name| typed.ends_with(name));
    found.retain(|symbol| qualifies(&symbol.path, &typed));
    // A full name wins over longer ones that merely end in it.
    let is_full = |symbol: &Symbol| {
        SEPARATORS
            .iter()
            .any(|separator| symbol.path.join(separator) == typed)
    };
    if found.iter().any(is_full) {
        found.retain(is_full);
    }
    found
}

const SEPARATORS: [&str; 5] = ["::", " > ", ".", "/", " "];

/// Whether the typed name is the path's last name, after some of the others in order.
pub fn qualifies(path: &[impl AsRef<str>], typed: &str) -> bool {
    let Some((last, outer)) = path.split_last() else {
        return false;
    };
    let Some(rest) = typed.strip_suffix(last.as_ref()) else {
        return false;
    };
    let mut qualifiers = SEPARATORS
        .iter()
        .filter_map(|separator| rest.strip_suffix(separator));
    rest.is_empty()
        || qualifiers
            .any(|qualifier| (1..=outer.len()).any(|length| qualifies(&outer[..length], qualifier)))
}
