//! Paths from the repository's root, which have `/` between their parts.

/// Empty at the root.
pub fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub fn name_of(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// What follows the last dot of the file's name, or nothing.
pub fn extension_of(path: &str) -> &str {
    name_of(path).rsplit_once('.').map_or("", |(_, end)| end)
}

pub fn without_extension(path: &str) -> &str {
    match extension_of(path) {
        "" => path,
        extension => &path[..path.len() - extension.len() - 1],
    }
}

/// Whether the path is the folder, or is somewhere below it.
pub fn lies_in(path: &str, folder: &str) -> bool {
    let rest = path.strip_prefix(folder);
    folder.is_empty() || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Whether `tail` is the last whole parts of the path.
pub fn ends_in(path: &str, tail: &str) -> bool {
    let head = path.strip_suffix(tail);
    head.is_some_and(|head| head.is_empty() || head.ends_with('/'))
}

/// The folder of a path, the one around that, and so on up to the root.
pub fn folders_around(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder_of(path)), |folder| {
        (!folder.is_empty()).then(|| folder_of(folder))
    })
}

/// Follows a relative path from a folder. `None` if it leaves the repository.
pub fn follow(folder: &str, relative: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." => {
                parts.pop()?;
            }
            name => parts.push(name),
        }
    }
    Some(parts.join("/"))
}

#[cfg(test)]
mod tests {
    use super::{folders_around, follow, lies_in, without_extension};

    #[test]
    fn a_relative_path_stays_inside_the_repository() {
        assert_eq!(follow("a/b", "../c/./d").as_deref(), Some("a/c/d"));
        assert_eq!(follow("a", "../../c"), None);
    }

    #[test]
    fn only_whole_parts_count() {
        assert!(lies_in("web/a.ts", "web") && lies_in("a.ts", ""));
        assert!(!lies_in("website/a.ts", "web"));
        assert_eq!(without_extension("v1.2/Makefile"), "v1.2/Makefile");
        assert_eq!(Vec::from_iter(folders_around("a/b/c")), ["a/b", "a", ""]);
    }
}
