//! What a search covers: literal paths, narrowed by git's globs and exclusions.

use std::fmt::{self, Display};

use gix::glob::wildmatch;
use gix::pathspec::{MagicSignature, SearchMode};

use super::paths::path_of;
use super::{ByteSlice, Repo, Snapshot};
use crate::error::{Code, Result};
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
        let parsed = gix::pathspec::parse(text.as_bytes(), gix::pathspec::Defaults::default())
            .ok()
            .filter(|parsed| parsed.attributes.is_empty())
            .ok_or_else(refuse)?;
        let has = |magic| parsed.signature.contains(magic);
        let pattern = if parsed.path().is_empty() {
            ".".into()
        } else {
            parsed.path().to_string()
        };
        let spec = Self {
            exclude: has(MagicSignature::EXCLUDE),
            pattern,
            literal: parsed.search_mode == SearchMode::Literal,
            glob: parsed.search_mode == SearchMode::PathAwareGlob,
            icase: has(MagicSignature::ICASE),
        };
        Ok((spec, has(MagicSignature::TOP)))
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
        let pattern = self.pattern.as_bytes();
        if is_under(path, pattern) {
            return true;
        }
        if self.icase && is_under(&path.to_ascii_lowercase(), &pattern.to_ascii_lowercase()) {
            return true;
        }
        let mut mode = wildmatch::Mode::empty();
        mode.set(wildmatch::Mode::NO_MATCH_SLASH_LITERAL, self.glob);
        mode.set(wildmatch::Mode::IGNORE_CASE, self.icase);
        self.is_wild() && wildmatch(pattern.as_bstr(), path.as_bstr(), mode)
    }

    /// The deepest literal path that holds all that it matches.
    fn parent(&self) -> &str {
        if self.icase {
            return ".";
        }
        match self.pattern.find(WILDCARDS).filter(|_| self.is_wild()) {
            Some(wild) => self.pattern[..wild]
                .rsplit_once('/')
                .map_or(".", |(folder, _)| folder),
            None => &self.pattern,
        }
    }
}

impl Display for Spec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Printed bare, a leading colon would be read back as magic.
        let literal = self.literal || (self.pattern.starts_with(':') && !self.is_wild());
        let words = [
            ("exclude", self.exclude),
            ("glob", self.glob),
            ("icase", self.icase),
            ("literal", literal),
        ];
        let magic = joined(
            words.iter().filter(|(_, set)| *set).map(|(word, _)| word),
            ",",
        );
        if !magic.is_empty() {
            write!(f, ":({magic})")?;
        }
        f.write_str(&self.pattern)
    }
}

impl Scope {
    pub fn everything() -> Self {
        Self::of::<&str>([])
    }

    /// No paths means the whole repository, as in git.
    pub fn of<S: AsRef<str>>(paths: impl IntoIterator<Item = S>) -> Self {
        let tidy = |path: S| {
            path_of(
                path.as_ref()
                    .split('/')
                    .filter(|name| !matches!(*name, "" | ".")),
            )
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
        }
        // As in git, exclusions alone take away from everything.
        if specs.iter().all(|spec| spec.exclude) {
            specs.push(Spec::plain(".".into()));
        }
        specs.sort();
        specs.dedup();
        Self { specs, ..literal }
    }

    /// From what [`Self::pathspecs`] gave.
    pub fn of_pathspecs(stored: &[String]) -> Result<Self> {
        let mut specs = Vec::new();
        for text in stored {
            let (spec, _) = Spec::parse(text)?;
            specs.push(spec);
        }
        Ok(Self::of_specs(specs))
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
        let including = self.specs.iter().filter(|spec| !spec.exclude);
        including.map(|spec| {
            let mut specs = self.specs.clone();
            specs.retain(|other| other.exclude || other == spec);
            (spec.to_string(), Self::of_specs(specs))
        })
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
    /// From pathspecs as typed.
    ///
    /// One that names a path on disk or in `known` is literal, whatever is in its name.
    pub fn scope(&self, typed: &[String], known: Option<Snapshot>) -> Result<Scope> {
        let specs = typed.iter().map(|text| self.spec(text, known));
        Ok(Scope::of_specs(specs.collect::<Result<_>>()?))
    }

    fn spec(&self, typed: &str, known: Option<Snapshot>) -> Result<Spec> {
        let (mut spec, from_root) = match self.path_from_root(typed) {
            Ok(path) if self.exists(&path, known) => return Ok(Spec::plain(path)),
            Err(error) if !typed.starts_with(':') => return Err(error),
            _ => Spec::parse(typed)?,
        };
        if !from_root {
            spec.pattern = self.path_from_root(&spec.pattern)?;
        }
        if spec.is_wild() && self.exists(&spec.pattern, known) {
            spec.literal = true;
        }
        if spec.literal {
            spec.glob = false;
        }
        Ok(spec)
    }

    fn exists(&self, path: &str, known: Option<Snapshot>) -> bool {
        self.root()
            .is_ok_and(|root| root.join(path).symlink_metadata().is_ok())
            || known.is_some_and(|known| matches!(self.entry(known, path), Ok(Some(_))))
    }
}
