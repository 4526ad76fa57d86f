//! Parses a checkout's source files on every core, and does nothing else.
//!
//! The audit's time is measured against this. The table of languages is private to the library, so
//! a language that is not listed here only makes the audit look slower.

use std::path::PathBuf;

use rayon::iter::{IntoParallelRefIterator, ParallelIterator};
use tree_sitter::{Language, Parser, Tree};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn grammar(extension: &str) -> Option<Language> {
    let grammar = match extension {
        "rs" => tree_sitter_rust::LANGUAGE,
        "py" => tree_sitter_python::LANGUAGE,
        "ts" => tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
        "tsx" => tree_sitter_typescript::LANGUAGE_TSX,
        "js" | "mjs" | "cjs" | "jsx" => tree_sitter_javascript::LANGUAGE,
        "go" => tree_sitter_go::LANGUAGE,
        "java" => tree_sitter_java::LANGUAGE,
        "cs" => tree_sitter_c_sharp::LANGUAGE,
        "kt" | "kts" => tree_sitter_kotlin_ng::LANGUAGE,
        "swift" => tree_sitter_swift::LANGUAGE,
        "php" => tree_sitter_php::LANGUAGE_PHP,
        "rb" => tree_sitter_ruby::LANGUAGE,
        "c" => tree_sitter_c::LANGUAGE,
        "cc" | "cpp" | "h" | "hpp" => tree_sitter_cpp::LANGUAGE,
        "sh" | "bash" | "bats" => tree_sitter_bash::LANGUAGE,
        _ => return None,
    };
    Some(grammar.into())
}

fn main() {
    let entries = ignore::Walk::new(".").flatten();
    let files: Vec<PathBuf> = entries.map(ignore::DirEntry::into_path).collect();
    let parse = |parser: &mut Parser, path: &PathBuf| -> Option<Tree> {
        parser
            .set_language(&grammar(path.extension()?.to_str()?)?)
            .ok()?;
        parser.parse(std::fs::read(path).ok()?, None)
    };
    let trees = files.par_iter().map_init(Parser::new, parse).flatten();
    println!("{}", trees.count());
}
