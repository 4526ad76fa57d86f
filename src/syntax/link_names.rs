//! The names by which a link leads to a heading, on GitHub and in MkDocs.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// A heading's name in a definition's path. Catalogs store it, so it cannot change.
pub fn slug(title: &str) -> String {
    slug_keeping(title.trim(), char::is_alphanumeric)
}

fn slug_keeping(title: &str, is_kept: impl Fn(char) -> bool) -> String {
    let mut slug = String::new();
    for letter in title.chars() {
        if letter == ' ' {
            slug.push('-');
        } else if is_kept(letter) || matches!(letter, '-' | '_') {
            slug.extend(letter.to_lowercase());
        }
    }
    slug
}

fn on_github(title: &str) -> String {
    slug_keeping(title.trim(), |it| {
        it.is_alphanumeric() || is_combining_mark(it)
    })
}

/// It keeps only ASCII, and makes one hyphen of several.
fn in_mkdocs(title: &str) -> String {
    let is_kept = |it: &char| it.is_ascii_alphanumeric() || matches!(it, ' ' | '-' | '_');
    let plain: String = title.nfkd().filter(is_kept).collect();
    let mut letters: Vec<char> = slug(&plain).chars().collect();
    letters.dedup_by(|later, earlier| *later == '-' && *earlier == '-');
    letters.into_iter().collect()
}

/// `Limits` and `caps` from `Limits {#caps}`, which only MkDocs reads so.
fn split_own_id(title: &str) -> Option<(&str, &str)> {
    let (title, attributes) = title.trim_end().strip_suffix('}')?.rsplit_once('{')?;
    let mut words = attributes.trim_start_matches(':').split_whitespace();
    Some((title, words.find_map(|word| word.strip_prefix('#'))?))
}

/// Names the headings of one file in order, since a repeated one gets a number.
#[derive(Default)]
pub struct LinkNames {
    github: Taken,
    mkdocs: Taken,
}

impl LinkNames {
    /// GitHub's comes first.
    pub fn next(&mut self, title: &str) -> Vec<String> {
        let in_mkdocs = match split_own_id(title) {
            Some((_, id)) => id.to_owned(),
            None => in_mkdocs(title),
        };
        vec![
            self.github.unique(on_github(title), '-'),
            self.mkdocs.unique(in_mkdocs, '_'),
        ]
    }
}

/// For each name that is taken, the last number that was put after it.
#[derive(Default)]
struct Taken(HashMap<String, usize>);

impl Taken {
    fn unique(&mut self, wanted: String, separator: char) -> String {
        let mut name = wanted.clone();
        while self.0.contains_key(&name) {
            let number = self.0.entry(wanted.clone()).or_default();
            *number += 1;
            name = format!("{wanted}{separator}{number}");
        }
        self.0.insert(name.clone(), 0);
        name
    }
}

#[cfg(test)]
mod tests {
    use super::LinkNames;

    #[test]
    fn each_site_has_its_own_rules() {
        let mut names = LinkNames::default();
        for (title, github, mkdocs) in [
            ("Limits", "limits", "limits"),
            ("Limits", "limits-1", "limits_1"),
            ("Limits 1", "limits-1-1", "limits-1"),
            ("Limits", "limits-2", "limits_2"),
            ("Café & tea", "café--tea", "cafe-tea"),
            ("🚀 Start", "-start", "start"),
            ("Caps {#max}", "caps-max", "max"),
        ] {
            assert_eq!(names.next(title), [github, mkdocs]);
        }
    }
}
