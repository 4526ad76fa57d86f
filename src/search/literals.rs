//! Finds text that every line that matches a pattern must hold.

use super::node::Node;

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

/// The one character that a node matches, ASCII case aside.
fn single_letter(node: &Node) -> Option<char> {
    let Node::Set(set) = node else {
        return None;
    };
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
        Node::Choice(branches) => {
            let mut literals = Vec::new();
            for branch in branches {
                literals.extend(one_of(branch)?);
            }
            Some(literals)
        }
        // Any part of a sequence will do, and the longest text is on the fewest lines.
        Node::Sequence(nodes) => {
            let runs = nodes.split(|node| single_letter(node).is_none());
            let runs = runs.map(|run| vec![run.iter().filter_map(single_letter).collect()]);
            let inner = nodes.iter().filter_map(one_of);
            runs.chain(inner).max_by_key(|literals| shortest(literals))
        }
        _ => None,
    }
}
