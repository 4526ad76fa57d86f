//! The part of a repository that a search covers: literal paths, narrowed by git's globs and exclusions.

use std::fmt::{self, Display};

use gix::glob::wildmatch;
use gix::pathspec::{MagicSignature, SearchMode};

use super::*;
use crate::text::{joined, shell_word};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Scope {
    /// From the root, sorted and unique. The root itself is `.`.
    paths: Vec<String>,
    /// Empty when the paths say it all.
    specs: Vec<Spec>,
}

/// One pathspec, from the root.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Spec {
    exclude: bool,
    pattern: String,
    literal: bool,
    /// `*` stops at a slash, and `**` does not.
    glob: bool,
    icase: bool,
}

const WILDCARDS: [char; 4] = ['*', '?', '[', '\\'];

/// Whether `path` is `folder` or lies below it.
fn is_under(path: &[u8], folder: &[u8]) -> bool {
    folder == b"."
        || path
            .strip_prefix(folder)
            .is_some_and(|rest| matches!(rest, [] | [b'/', ..]))
}

impl Spec {
    /// Also says whether its pattern is from the root.
    fn parse(text: &str) -> Result<(Self, bool)> {
        let refuse = || {
            Code::BadInput.error(
                format!("'{text}' is not a pathspec that can be used here"),
                "The magic words are exclude, glob, icase, literal and top.",
            )
        };
        let parsed = gix::pathspec::parse(text.as_bytes(), Default::default())
            .ok()
            .filter(|parsed| parsed.attributes.is_empty())
            .ok_or_else(refuse)?;
        let has = |magic| parsed.signature.contains(magic);
        let pattern = if parsed.path().is_empty() {
            ".".into()
        } else {
            parsed.path().to_string()
        };
        let (literal, glob) = (
            parsed.search_mode == SearchMode::Literal,
            parsed.search_mode == SearchMode::PathAwareGlob,
        );
        Ok((
            Self {
                exclude: has(MagicSignature::EXCLUDE),
                pattern,
                literal,
                glob,
                icase: has(MagicSignature::ICASE),
            },
            has(MagicSignature::TOP),
        ))
    }

    fn plain(path: String) -> Self {
        Self {
            exclude: false,
            literal: path.contains(WILDCARDS),
            pattern: path,
            glob: false,
            icase: false,
        }
    }

    fn is_wild(&self) -> bool {
        !self.literal && self.pattern.contains(WILDCARDS)
    }

    fn matches(&self, path: &[u8]) -> bool {
        let mut mode = wildmatch::Mode::empty();
        mode.set(wildmatch::Mode::NO_MATCH_SLASH_LITERAL, self.glob);
        mode.set(wildmatch::Mode::IGNORE_CASE, self.icase);
        is_under(path, self.pattern.as_bytes())
            || (self.icase
                && is_under(
                    &path.to_ascii_lowercase(),
                    self.pattern.to_ascii_lowercase().as_bytes(),
                ))
            || (self.is_wild()
                && wildmatch(self.pattern.as_bytes().as_bstr(), path.as_bstr(), mode))
    }

    /// The deepest literal path that holds all that it matches.
    fn parent(&self) -> &str {
        match self.pattern.find(WILDCARDS).filter(|_| self.is_wild()) {
            _ if self.icase => ".",
            Some(wild) => self.pattern[..wild]
                .rsplit_once('/')
                .map_or(".", |(folder, _)| folder),
            None => &self.pattern,
        }
    }
}

impl Display for Spec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = [
            ("exclude", self.exclude),
            ("glob", self.glob),
            ("icase", self.icase),
            (
                "literal",
                self.literal || (self.pattern.starts_with(':') && !self.is_wild()),
            ),
        ];
        match joined(
            words.iter().filter(|(_, set)| *set).map(|(word, _)| word),
            ",",
        ) {
            magic if magic.is_empty() => f.write_str(&self.pattern),
            magic => write!(f, ":({magic}){}", self.pattern),
        }
    }
}

impl Scope {
    pub fn everything() -> Self {
        Self::of::<&str>([])
    }

    /// No paths means the whole repository, as in git.
    pub fn of<S: AsRef<str>>(paths: impl IntoIterator<Item = S>) -> Self {
        let tidy = |path: S| {
            let names: Vec<&str> = path
                .as_ref()
                .split('/')
                .filter(|name| !matches!(*name, "" | "."))
                .collect();
            if names.is_empty() {
                ".".to_owned()
            } else {
                names.join("/")
            }
        };
        let mut paths: Vec<String> = paths.into_iter().map(tidy).collect();
        paths.sort();
        paths.dedup();
        if paths.is_empty() {
            paths.push(".".into());
        }
        Self {
            paths,
            specs: Vec::new(),
        }
    }

    fn of_specs(mut specs: Vec<Spec>) -> Self {
        let literal = Self::of(specs.iter().filter(|spec| !spec.exclude).map(Spec::parent));
        if specs
            .iter()
            .all(|spec| !spec.exclude && !spec.icase && !spec.is_wild())
        {
            return literal;
        } else if specs.iter().all(|spec| spec.exclude) {
            specs.push(Spec::plain(".".into()));
        }
        specs.sort();
        specs.dedup();
        Self { specs, ..literal }
    }

    /// From what [`Self::pathspecs`] gave.
    pub fn of_pathspecs(stored: &[String]) -> Result<Self> {
        Ok(Self::of_specs(
            stored
                .iter()
                .map(|text| Ok(Spec::parse(text)?.0))
                .collect::<Result<_>>()?,
        ))
    }

    pub fn paths(&self) -> &[String] {
        &self.paths
    }

    /// Empty for a scope of literal paths.
    pub fn pathspecs(&self) -> Vec<String> {
        self.specs.iter().map(ToString::to_string).collect()
    }

    /// The literal paths alone.
    pub fn widened(&self) -> Self {
        Self {
            paths: self.paths.clone(),
            specs: Vec::new(),
        }
    }

    /// Each pathspec that adds files, with the scope of those that the exclusions leave of them.
    pub fn inclusions(&self) -> impl Iterator<Item = (String, Self)> {
        let alone = |spec: &Spec| {
            Self::of_specs(
                self.specs
                    .iter()
                    .filter(|other| other.exclude || *other == spec)
                    .cloned()
                    .collect(),
            )
        };
        self.specs
            .iter()
            .filter(|spec| !spec.exclude)
            .map(move |spec| (spec.to_string(), alone(spec)))
    }

    pub fn contains(&self, file: &[u8]) -> bool {
        let matched = |exclude| {
            self.specs
                .iter()
                .any(|spec| spec.exclude == exclude && spec.matches(file))
        };
        self.paths
            .iter()
            .any(|path| is_under(file, path.as_bytes()))
            && (self.specs.is_empty() || (matched(false) && !matched(true)))
    }

    /// Whether anything in this folder can be in the scope.
    pub fn enters(&self, folder: &[u8]) -> bool {
        self.paths
            .iter()
            .any(|path| is_under(folder, path.as_bytes()) || is_under(path.as_bytes(), folder))
            && !self
                .specs
                .iter()
                .any(|spec| spec.exclude && is_under(folder, spec.pattern.as_bytes()))
    }
}

impl Display for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = if self.specs.is_empty() {
            self.paths.clone()
        } else {
            self.pathspecs()
        };
        f.write_str(&joined(words.iter().map(|word| shell_word(word)), " "))
    }
}

impl Repo {
    /// From pathspecs as typed. One that names a path on disk or in `known` is literal, whatever is in its name.
    pub fn scope(&self, typed: &[String], known: Option<Snapshot>) -> Result<Scope> {
        let exists = |path: &str| {
            self.root()
                .is_ok_and(|root| root.join(path).symlink_metadata().is_ok())
                || known.is_some_and(|known| matches!(self.entry(known, path), Ok(Some(_))))
        };
        let spec = |text: &String| {
            let (mut spec, from_root) = match self.path_from_root(text) {
                Ok(path) if exists(&path) => return Ok(Spec::plain(path)),
                Err(error) if !text.starts_with(':') => return Err(error),
                _ => Spec::parse(text)?,
            };
            spec.pattern = if from_root {
                spec.pattern
            } else {
                self.path_from_root(&spec.pattern)?
            };
            spec.literal |= spec.is_wild() && exists(&spec.pattern);
            spec.glob &= !spec.literal;
            Ok(spec)
        };
        Ok(Scope::of_specs(
            typed.iter().map(spec).collect::<Result<_>>()?,
        ))
    }
}
