//! Digests of a definition, which stay the same when a formatter rewrites it.
//!
//! Catalogs store them, so a released version never changes. A better one gets a new number.

pub(super) mod directives;
mod every_token;
mod overlooked;
mod rust_tokens;
mod section;
mod tree_shape;
mod unparsed;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use tree_sitter::Node;

use super::Language;
use super::outline::Definition;
use super::tree::Tree;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "u8", try_from = "u8")]
pub enum DigestVersion {
    /// Written by hand for Rust, Python, TypeScript, JavaScript, Go and Markdown.
    #[default]
    V1,
    /// There, it adds what digest 1 overlooks. In other languages it is every token and the shape
    /// of the tree, less what their queries opt out of.
    V2,
}

impl DigestVersion {
    /// What new anchors get.
    pub const LATEST: Self = Self::V2;
}

impl From<DigestVersion> for u8 {
    fn from(version: DigestVersion) -> Self {
        match version {
            DigestVersion::V1 => 1,
            DigestVersion::V2 => 2,
        }
    }
}

impl TryFrom<u8> for DigestVersion {
    type Error = &'static str;

    fn try_from(number: u8) -> Result<Self, Self::Error> {
        match number {
            1 => Ok(Self::V1),
            2 => Ok(Self::V2),
            _ => Err("unknown digest version"),
        }
    }
}

/// The ways in which digest 1 reads code.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FirstDigest {
    Rust,
    Python,
    Script,
    Go,
}

pub fn of(
    language: Language,
    data: &[u8],
    definitions: &[&Definition],
    version: DigestVersion,
) -> Vec<String> {
    if definitions.is_empty() {
        return Vec::new();
    }
    let Some(tree) = Tree::parse(language, data) else {
        return section::digests(data, definitions, version);
    };
    definitions
        .iter()
        .map(|definition| of_code(&tree, definition, version))
        .collect()
}

fn of_code(tree: &Tree, definition: &Definition, version: DigestVersion) -> String {
    let found = definition.nodes.iter().map(|address| tree.node_at(address));
    let Some(nodes) = found.collect::<Option<Vec<Node>>>() else {
        // Only a node with no text cannot be found again. Then every byte counts.
        return hash([&tree.data[definition.bytes.clone()]]);
    };
    let bytes = definition.bytes.clone();
    let Some(dialect) = tree.language.entry().first_digest else {
        return hash(every_token::tokens(tree, &nodes, bytes));
    };
    let first = match dialect {
        FirstDigest::Rust => hash(rust_tokens::tokens(tree, &nodes)),
        _ => hash(tree_shape::tokens(tree, &nodes, dialect)),
    };
    match version {
        DigestVersion::V1 => first,
        DigestVersion::V2 => {
            let overlooked = overlooked::tokens(tree, &nodes, bytes, dialect);
            hash([first.into_bytes()].into_iter().chain(overlooked))
        }
    }
}

/// Each token goes in with its length, so that no two lists give the same bytes.
fn hash(tokens: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    let mut hasher = Sha256::new();
    for token in tokens {
        let token = token.as_ref();
        hasher.update((token.len() as u64).to_le_bytes());
        hasher.update(token);
    }
    hex::encode(hasher.finalize())
}

/// A node's text as digest 1 sees it: empty if it is not UTF-8.
fn text_or_nothing<'d>(tree: &Tree<'d>, node: Node) -> &'d str {
    std::str::from_utf8(&tree.data[node.byte_range()]).unwrap_or_default()
}
