//! A language's queries, compiled.

use fixedbitset::FixedBitSet;
use tree_sitter::Query;

use super::vocabulary::{Meaning, meaning_of};

pub struct CompiledQuery {
    pub query: Query,
    /// By the capture's index.
    pub meanings: Vec<Meaning>,
    /// The ids of the kinds of node at which a match can start, if they are known.
    ///
    /// A query's own walk over a tree costs two thirds as much as parsing it. Knowing these, we ask
    /// it only at such nodes, during the walk that we make anyway.
    pub starting_kinds: Option<FixedBitSet>,
}

impl CompiledQuery {
    /// Queries are part of the program, and a test compiles each, so a bad one is a panic.
    pub fn new(grammar: &tree_sitter::Language, source: &str) -> Self {
        let query = Query::new(grammar, source).unwrap_or_else(|error| panic!("{error}"));
        let meaning = |name: &&str| meaning_of(name).unwrap_or_else(|| panic!("unknown: @{name}"));
        let meanings = query.capture_names().iter().map(meaning).collect();
        let are_rooted = (0..query.pattern_count()).all(|index| query.is_pattern_rooted(index));
        let starting_kinds = starting_kinds(grammar, source).filter(|_| are_rooted);
        Self {
            query,
            meanings,
            starting_kinds,
        }
    }

    /// The value of a `#set!` in a pattern, which is empty if it has only a key.
    pub fn setting(&self, pattern: usize, key: &str) -> Option<&str> {
        let settings = self.query.property_settings(pattern);
        let setting = settings.iter().find(|setting| *setting.key == *key)?;
        Some(setting.value.as_deref().unwrap_or_default())
    }
}

fn starting_kinds(grammar: &tree_sitter::Language, source: &str) -> Option<FixedBitSet> {
    let mut kinds = FixedBitSet::with_capacity(grammar.node_kind_count());
    for word in outermost_nodes(source) {
        let id = match word
            .strip_prefix('"')
            .and_then(|rest| rest.strip_suffix('"'))
        {
            Some(token) => grammar.id_for_node_kind(token, false),
            None => grammar.id_for_node_kind(word, true),
        };
        // That leaves out wildcards, supertypes, `ERROR` and `MISSING`.
        let is_one_kind =
            id != 0 && usize::from(id) < kinds.len() && grammar.node_kind_is_visible(id);
        if !is_one_kind {
            return None;
        }
        kinds.insert(id.into());
    }
    Some(kinds)
}

/// The kinds, quoted tokens and wildcards that stand in no other node of a query.
fn outermost_nodes(source: &str) -> Vec<&str> {
    let pattern = r#"(?x)
        ;.*                          # a comment
        | " (?: [^"\\] | \\. )* "    # a token
        | \( \s* [\#A-Za-z_] [^\s()]*  # the start of a node or a predicate
        | [()]
        | [@A-Za-z_] [^\s()\]]*      # a capture, a field or a wildcard"#;
    let word = regex::Regex::new(pattern).expect("the pattern is fixed");
    let mut outermost = Vec::new();
    // For each open parenthesis, whether it is a node or a predicate rather than a mere group.
    let mut open: Vec<bool> = Vec::new();
    for word in word.find_iter(source).map(|found| found.as_str()) {
        let name = word.trim_start_matches('(').trim_start();
        let is_node = !name.is_empty() && !name.starts_with([';', ')', '@', '#']);
        if is_node && !open.contains(&true) {
            outermost.push(name);
        }
        if word.starts_with('(') {
            open.push(!name.is_empty());
        } else if word == ")" {
            open.pop();
        }
    }
    outermost
}

#[cfg(test)]
mod tests {
    use super::outermost_nodes;

    #[test]
    fn only_outermost_nodes_start_a_match() {
        let source = r#"
            ; Not (this).
            ((call name: (word) @_name) @test (#eq? @_name "it ("))
            [(comment) ";"] @ignored
            (_ (inner)) _ @end
        "#;
        assert_eq!(
            outermost_nodes(source),
            ["call", "comment", "\";\"", "_", "_"]
        );
    }
}
