//! C's `#include`, Ruby's and PHP's `require`, and the shell's `source`, which name a file.

use super::{ImportTarget, Modules};
use crate::code::CodeFile;
use crate::code::paths::{ends_in, extension_of, folder_of, follow, without_extension};
use crate::syntax::Import;

pub(super) fn resolve(
    modules: &Modules,
    file: &CodeFile,
    import: &Import,
    module: &str,
) -> ImportTarget {
    let mut path = module.to_owned();
    if file.language_name() == "ruby" && extension_of(module) != "rb" {
        path += ".rb";
    }
    // Only this one says where it starts. The others go by a search path or the current folder.
    if import.names.iter().any(|name| name == "require_relative") {
        let Some(path) = follow(folder_of(&file.path), &path) else {
            return ImportTarget::Unknown;
        };
        let found = modules.named(without_extension(&path));
        return modules.local(&found).unwrap_or(ImportTarget::Missing);
    }
    let tail = path.trim_start_matches(['.', '/']);
    let mut found = modules.ending_in(without_extension(tail));
    found.retain(|module| ends_in(module.path, tail));
    modules.local(&found).unwrap_or(ImportTarget::Unknown)
}
