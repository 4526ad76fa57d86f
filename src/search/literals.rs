//! Finds text that every line that matches a pattern must hold.

use super::charset::CharSet;
use super::ere::Node;

/// Shorter text is on too many lines to be worth looking for.
const MIN_LENGTH: usize = 3;
/// The only other characters that equal an ASCII letter when case is ignored.
const LIKE_ASCII: [char; 3] = ['\u{212A}', 'ſ', 'ı'];

/// A matching line holds at least one of these, in some ASCII case.
pub fn required(tree: &Node) -> Option<Vec<String>> {
    let mut literals = one_of(tree).filter(|literals| shortest(literals) >= MIN_LENGTH)?;
    let used = |c: &char| tree.any(&|node| matches!(node, Node::Set(set) if set.chars.contains(c)));
    literals.extend(LIKE_ASCII.into_iter().filter(used).map(String::from));
    Some(literals)
}

fn shortest(literals: &[String]) -> usize {
    literals.iter().map(String::len).min().unwrap_or(0)
}

fn single_letter(set: &CharSet) -> Option<char> {
    let mut letters = set
        .chars
        .iter()
        .filter(|c| !LIKE_ASCII.contains(c))
        .map(char::to_ascii_lowercase);
    let first = letters.next()?;
    (!set.negated && set.classes.is_empty() && letters.all(|other| other == first)).then_some(first)
}

fn one_of(node: &Node) -> Option<Vec<String>> {
    match node {
        Node::Group(inner)
        | Node::Repeat {
            inner, min: 1.., ..
        } => one_of(inner),
        Node::Choice(branches) => Some(
            branches
                .iter()
                .map(one_of)
                .collect::<Option<Vec<_>>>()?
                .concat(),
        ),
        Node::Sequence(nodes) => {
            let letter = |node: &Node| {
                if let Node::Set(set) = node {
                    single_letter(set)
                } else {
                    None
                }
            };
            let runs = nodes
                .split(|node| letter(node).is_none())
                .map(|run| vec![run.iter().filter_map(letter).collect()]);
            runs.chain(nodes.iter().filter_map(one_of))
                .max_by_key(|literals| shortest(literals))
        }
        _ => None,
    }
}
