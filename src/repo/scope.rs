//! The part of a repository that a search covers.

/// Literal paths from the root, sorted and unique. The root itself is `.`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Scope {
    paths: Vec<String>,
}

/// Whether `path` is `folder` or lies below it.
fn is_under(path: &[u8], folder: &[u8]) -> bool {
    folder == b"." || path.strip_prefix(folder).is_some_and(|rest| matches!(rest, [] | [b'/', ..]))
}

impl Scope {
    pub fn everything() -> Self {
        Self::of::<&str>([])
    }

    /// No paths means the whole repository, as in git.
    pub fn of<S: AsRef<str>>(paths: impl IntoIterator<Item = S>) -> Self {
        let tidy = |path: S| {
            let names: Vec<&str> = path.as_ref().split('/').filter(|name| !matches!(*name, "" | ".")).collect();
            if names.is_empty() { ".".to_owned() } else { names.join("/") }
        };
        let mut paths: Vec<String> = paths.into_iter().map(tidy).collect();
        paths.sort();
        paths.dedup();
        if paths.is_empty() {
            paths.push(".".into());
        }
        Self { paths }
    }

    pub fn paths(&self) -> &[String] {
        &self.paths
    }

    pub fn contains(&self, file: &[u8]) -> bool {
        self.paths.iter().any(|path| is_under(file, path.as_bytes()))
    }

    /// Whether anything in this folder can be in the scope.
    pub fn enters(&self, folder: &[u8]) -> bool {
        self.paths.iter().any(|path| is_under(folder, path.as_bytes()) || is_under(path.as_bytes(), folder))
    }
}

impl std::fmt::Display for Scope {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&crate::text::joined(self.paths.iter().map(|path| crate::text::shell_word(path)), " "))
    }
}
