//! Code that looks finished and is not: stubs, and tests that never run.

use std::collections::{HashMap, HashSet};

use super::*;
use crate::syntax::{self, Source};

/// A longer body does real work, whatever its comments say.
const MAX_BODY_BYTES: usize = 1500;

/// If the function is a stub, the words in which it admits that.
pub fn stub_note(source: &Source, function: &syntax::Definition, text: &str) -> Option<String> {
    let holder = ["value", "right"]
        .iter()
        .find_map(|field| function.node.child_by_field_name(field))
        .unwrap_or(function.node);
    let body = holder
        .child_by_field_name("body")
        .filter(|body| body.byte_range().len() <= MAX_BODY_BYTES)?;
    let (start, whole) = (
        function.nodes[0].start_byte(),
        source.slice(function.nodes[0].start_byte()..body.end_byte()),
    );
    let marker = re!(
        r"\b(TODO|FIXME|XXX)\b|(?i-u:\bstub(bed)?\b|not (yet )?implemented|\bplaceholder (implementation|for now)|unimplemented|todo!)|NotImplemented"
    );
    let above = text[..start]
        .trim_end_matches([' ', '\t'])
        .lines()
        .rev()
        .take(3)
        .take_while(|line| line.trim_start().starts_with(['/', '#', '*']));
    let admission = whole
        .lines()
        .chain(above)
        .find(|line| marker.is_match(line))?;

    let code = re!(r#"(?s)"""(.*?)"""|"(?:[^"\\]|\\.)*"|'[^'\n]*'|//[^\n]*|/\*.*?\*/|#[^\n]*"#)
        .replace_all(source.text(body), "");
    let gives_up =
        re!(r"^[\s{]*(return )?((todo|unimplemented|panic)!?\(|raise NotImplementedError|throw new Error\()")
            .is_match(&code);
    let constant = "return pass Ok Some None Err null nil undefined true false True False Vec String HashMap Default default new from to_string into to_owned vec format \
                    Promise resolve anyhow bail let println eprintln print console log warn";
    let is_constant = re!(r"[A-Za-z_]\w*").find_iter(&code).all(|word| {
        word.as_str().starts_with('_') && !code[word.end()..].starts_with('(')
            || constant.split(' ').any(|known| known == word.as_str())
    });
    // A method that only raises is how Python and TypeScript say "abstract".
    let is_abstract = gives_up
        && source.language != Language::Rust
        && function.path.len() > 1
        && !re!(r"TODO|FIXME").is_match(whole);
    ((gives_up || is_constant) && !is_abstract && !whole.contains("abstractmethod")).then(|| {
        admission
            .trim()
            .trim_start_matches(['/', '#', '*', ' '])
            .into()
    })
}

type Files<'a> = [(&'a String, usize, Facts)];

pub(super) fn mark_called(files: &mut Files) {
    let stubs = files
        .iter()
        .flat_map(|(.., facts)| &facts.definitions)
        .filter(|found| found.is(Property::Stub));
    let mut uses: HashMap<String, isize> = stubs.map(|stub| (stub.name.clone(), 0)).collect();
    for (_, _, facts) in files
        .iter()
        .filter(|(path, ..)| Language::of(path).is_some() && !is_test_file(path))
    {
        facts.words.iter().for_each(|(word, count)| {
            uses.get_mut(word)
                .into_iter()
                .for_each(|uses| *uses += *count as isize)
        });
        facts
            .definitions
            .iter()
            .filter(|found| found.kind == DefinitionKind::Symbol)
            .for_each(|found| {
                uses.get_mut(&found.name)
                    .into_iter()
                    .for_each(|uses| *uses -= 1)
            });
    }
    for stub in files
        .iter_mut()
        .flat_map(|(.., facts)| &mut facts.definitions)
        .filter(|found| found.is(Property::Stub))
    {
        stub.traits
            .extend((uses[&stub.name] > 0).then_some(Property::Called));
    }
}

/// Cargo compiles a few files by their place. Any other needs a `mod` for itself and for each folder above it.
pub(super) fn mark_never_compiled(files: &mut Files) {
    let packages: Vec<String> = files
        .iter()
        .filter_map(|(path, ..)| Some(path.strip_suffix("Cargo.toml")?.to_owned()))
        .collect();
    let mut declared: HashSet<String> = HashSet::new();
    for (path, _, facts) in files.iter() {
        let folders = [
            &path[..path.rfind('/').map_or(0, |slash| slash + 1)],
            &format!("{}/", path.trim_end_matches(".rs")),
        ];
        for module in &facts.modules {
            // A file that an attribute or a manifest names is known by its last name.
            declared.extend(folders.map(|folder| {
                if module.ends_with(".rs") {
                    module.rsplit('/').next().unwrap_or(module).into()
                } else {
                    format!("{folder}{module}")
                }
            }));
        }
        declared.extend(path.strip_suffix("/main.rs").map(String::from));
    }
    for (path, _, facts) in files.iter_mut().filter(|(path, ..)| path.ends_with(".rs")) {
        let Some(package) = packages
            .iter()
            .filter(|package| path.starts_with(*package))
            .max_by_key(|package| package.len())
        else {
            continue;
        };
        let names: Vec<&str> = path[package.len()..]
            .trim_end_matches(".rs")
            .trim_end_matches("/mod")
            .split('/')
            .collect();
        let is_compiled = match names[..] {
            ["tests", _] | ["tests", _, "main"] | ["src", "lib" | "main"] | ["src", "bin", ..] => {
                true
            }
            ["tests" | "src", ..] => (2..=names.len()).all(|length| {
                declared.contains(&format!("{package}{}", names[..length].join("/")))
            }),
            _ => true,
        };
        if !is_compiled && !declared.contains(path.rsplit('/').next().unwrap_or(path)) {
            // What such a file declares, no user can call.
            facts.definitions.retain(|found| {
                matches!(found.kind, DefinitionKind::Symbol | DefinitionKind::Test)
            });
            facts.literals.clear();
            facts
                .definitions
                .iter_mut()
                .filter(|found| found.kind == DefinitionKind::Test)
                .for_each(|test| _ = test.traits.insert(Property::NeverCompiled));
        }
    }
}
