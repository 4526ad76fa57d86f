//! Parses a checkout's source files on every core and does nothing else. The audit's time is measured against this.

use rayon::prelude::*;

fn main() {
    let files: Vec<_> = ignore::Walk::new(".")
        .flatten()
        .map(ignore::DirEntry::into_path)
        .collect();
    let parse = |parser: &mut tree_sitter::Parser, path: &std::path::PathBuf| {
        let grammar = match path.extension()?.to_str()? {
            "rs" => tree_sitter_rust::LANGUAGE,
            "py" => tree_sitter_python::LANGUAGE,
            "ts" => tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
            "tsx" => tree_sitter_typescript::LANGUAGE_TSX,
            "js" | "mjs" | "cjs" | "jsx" => tree_sitter_javascript::LANGUAGE,
            "go" => tree_sitter_go::LANGUAGE,
            _ => return None,
        };
        parser.set_language(&grammar.into()).ok()?;
        parser.parse(std::fs::read(path).ok()?, None)
    };
    println!(
        "{}",
        files
            .par_iter()
            .map_init(tree_sitter::Parser::new, parse)
            .flatten()
            .count()
    );
}
