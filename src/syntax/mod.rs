//! Reads a file into an owned [`Outline`], and digests the definitions in it.
//!
//! A language is a table entry and queries, in `languages/`. Shared code such as `digest` and
//! `setting` also knows some kinds of node by name. No node of a parse tree leaves this module.

mod body;
mod breaks;
mod calls;
mod captures;
#[cfg(test)]
mod cases;
mod context;
mod definitions;
mod digest;
mod fallbacks;
mod imports;
mod language;
mod languages;
mod link_names;
mod markdown;
mod names;
mod outline;
mod query;
mod reader;
mod sentence;
mod setting;
mod source;
mod tokens;
mod tree;
mod vocabulary;

pub use breaks::Break;
pub use context::Context;
pub use digest::DigestVersion;
pub use language::Language;
pub use names::qualifies;
pub use outline::{
    Argument, Binding, Call, Comment, Definition, Effect, Group, Import, Outline, SymbolKind,
};
pub use sentence::{opening_lines, sentence};
pub use setting::{Cover, Owner, Region, Setting, is_configuration};
pub use source::{SourceFile, Symbol};

/// Larger source files are generated, and take seconds to parse.
pub const MAX_SOURCE_BYTES: usize = 4 << 20;
