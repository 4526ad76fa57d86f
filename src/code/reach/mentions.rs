//! The names and files that strings, settings and templates may refer to.

use rustc_hash::FxHashSet;

use crate::code::imports::Modules;
use crate::code::paths::{extension_of, folder_of, follow, lies_in, name_of, without_extension};
use crate::code::{CodeFile, Codebase, FileId, is_translation};
use crate::syntax::Language;
use crate::text::{identifiers, is_listed};

/// Where compilers put their output, in place of the folder that the source is in.
const OUTPUT_FOLDERS: [&str; 6] = ["dist", "build", "out", "lib", ".", ".."];
/// These import scripts without an extension.
const COMPONENT_EXTENSIONS: [&str; 4] = ["vue", "svelte", "astro", "mdx"];

/// Style sheets and lists of files have the names of code, and never use it.
const BYSTANDERS: &str = "css scss sass less sql pbxproj gitignore dockerignore eslintignore \
    prettierignore gitattributes tsbuildinfo sln iml";

/// Whether a file that has no grammar may use code by naming it, as a template does.
pub fn may_name_code(path: &str) -> bool {
    !is_listed(extension_of(path), BYSTANDERS) && !is_translation(path)
}

fn is_word_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// In a string that is prose, only what is written as a call may be code.
pub fn in_string(text: &str) -> Vec<&str> {
    if !text.contains(char::is_whitespace) {
        return identifiers(text).collect();
    }
    let before_calls = text.match_indices('(').map(|(at, _)| &text[..at]);
    before_calls
        .filter_map(|before| before.rsplit(|letter| !is_word_letter(letter)).next())
        .collect()
}

/// The source files that a text names, by their path or as a dotted module.
pub fn files(code: &Codebase, modules: &Modules, from: &CodeFile, text: &str) -> Vec<FileId> {
    let is_component = COMPONENT_EXTENSIONS.contains(&extension_of(&from.path));
    let is_path_letter = |letter: char| is_word_letter(letter) || "./-[]".contains(letter);
    let mut paths = Vec::new();
    // A file of messages may be megabytes of prose, in which the same few paths recur.
    let mut pieces: Vec<&str> = text.split_ascii_whitespace().collect();
    pieces.retain(|piece| piece.bytes().any(|byte| byte == b'.' || byte == b'/'));
    let words = pieces
        .iter()
        .flat_map(|it| it.split(|letter| !is_path_letter(letter)));
    for word in FxHashSet::from_iter(words) {
        let word = word.trim_matches(['[', ']']);
        let has_extension = !extension_of(word).is_empty();
        if has_extension {
            let dotted = modules.ending_in(&word.replace('.', "/"));
            paths.extend(dotted.iter().map(|module| module.path));
            paths.extend(with_function(code, modules, word));
        }
        if has_extension || (is_component && word.contains('/')) {
            paths.extend(by_path(modules, folder_of(&from.path), word));
        }
    }
    let ids = paths.into_iter().filter_map(|path| code.id_of(path));
    ids.filter(|&id| code.files[id].language.is_some())
        .collect()
}

/// The modules that `jobs.sweep.handler` may mean, as a cloud names the function that it calls.
fn with_function<'c>(code: &Codebase, modules: &Modules<'c>, word: &str) -> Vec<&'c str> {
    let function = [extension_of(word)];
    let defines_it = |path: &&str| {
        let definitions = code
            .id_of(path)
            .map(|id| &code.files[id].outline.definitions);
        definitions.is_some_and(|all| all.iter().any(|found| found.path == function))
    };
    let found = modules.ending_in(&without_extension(word).replace('.', "/"));
    let paths = found.iter().map(|module| module.path);
    paths.filter(defines_it).collect()
}

fn by_path<'c>(modules: &Modules<'c>, folder: &str, word: &str) -> Vec<&'c str> {
    let name = without_extension(word);
    let is_script = Language::of(word).is_some_and(Language::is_code);
    // `user.name` is no file, though `handlers/user.create` may be one with a function in it.
    if !is_script && !word.contains('/') {
        return Vec::new();
    }
    let mut found = modules.named(&follow(folder, name).unwrap_or_default());
    let parent = name_of(folder_of(name));
    if found.is_empty() && !parent.is_empty() && !OUTPUT_FOLDERS.contains(&parent) {
        found = modules.ending_in(&format!("{parent}/{}", name_of(name)));
    }
    if found.is_empty() && (is_script || extension_of(word).is_empty()) {
        found = modules.ending_in(name_of(name));
        if found.iter().any(|module| lies_in(module.path, folder)) {
            found.retain(|module| lies_in(module.path, folder));
        }
        // Of all the files called `index`, only the outermost is meant.
        let depth = |path: &str| path.matches('/').count();
        let least = found.iter().map(|module| depth(module.path)).min();
        found.retain(|module| Some(depth(module.path)) == least);
    }
    found.iter().map(|module| module.path).collect()
}
