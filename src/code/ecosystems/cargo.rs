//! `Cargo.toml`, and which of a package's files Cargo compiles.

use std::collections::HashSet;

use serde_json::Value;

use super::{Manifest, items, keys};
use crate::code::Declared;
use crate::code::paths::name_of;
use crate::syntax::{Outline, SymbolKind};

pub(super) fn read(manifest: &mut Manifest) {
    let file = manifest.toml();
    let programs = match items(&file["bin"]) {
        [] => std::slice::from_ref(&file["package"]),
        listed => listed,
    };
    manifest.declare(
        &Declared::Program,
        programs.iter().filter_map(|target| target["name"].as_str()),
    );
    for table in [
        &file["dependencies"],
        &file["dev-dependencies"],
        &file["workspace"]["dependencies"],
    ] {
        manifest.declare(&Declared::Dependency, keys(table));
    }
}

/// What brings files into a build. Cargo compiles a few by their place. Any other needs a `mod` for
/// itself and for each folder above it, or has to be named by an attribute or the manifest.
#[derive(Default)]
pub struct ModuleTree {
    /// Each package's folder, with its final slash.
    packages: Vec<String>,
    /// Paths without `.rs`.
    modules: HashSet<String>,
    /// Only their last names, since such paths are relative in several ways.
    named_files: HashSet<String>,
}

impl ModuleTree {
    /// What one file adds to the tree.
    pub fn of_file(path: &str, text: &str, outline: Option<&Outline>) -> Self {
        let mut tree = Self::default();
        if let Some(folder) = path.strip_suffix("Cargo.toml") {
            tree.packages.push(folder.to_owned());
            tree.add_targets(text);
        } else if let (Some(stem), Some(outline)) = (path.strip_suffix(".rs"), outline) {
            tree.add_modules(stem, outline);
            tree.add_included_files(outline);
        }
        tree
    }

    pub fn merge(&mut self, other: Self) {
        self.packages.extend(other.packages);
        self.modules.extend(other.modules);
        self.named_files.extend(other.named_files);
    }

    fn name_file(&mut self, path: &str) {
        self.named_files.insert(name_of(path).to_owned());
    }

    fn add_targets(&mut self, manifest: &str) {
        let file: Value =
            toml::from_str(manifest.trim_start_matches('\u{FEFF}')).unwrap_or_default();
        let listed = ["bin", "test", "bench", "example"]
            .iter()
            .flat_map(|kind| items(&file[kind]));
        for path in listed
            .chain([&file["lib"]])
            .filter_map(|target| target["path"].as_str())
        {
            self.name_file(path);
        }
    }

    fn add_modules(&mut self, stem: &str, outline: &Outline) {
        let nested = outline
            .definitions
            .iter()
            .filter(|found| found.kind == SymbolKind::Module);
        let mut names: Vec<String> = nested.map(|module| module.path.join("/")).collect();
        names.extend(
            outline
                .submodules
                .iter()
                .map(|name| name.trim_start_matches("r#").to_owned()),
        );
        // The modules of `lib.rs` or `mod.rs` lie beside it, and those of `net.rs` in `net/`.
        let folder = &stem[..stem.len() - name_of(stem).len()];
        for name in names {
            self.modules.insert(format!("{folder}{name}"));
            self.modules.insert(format!("{stem}/{name}"));
        }
        if let Some(program) = stem.strip_suffix("/main") {
            self.modules.insert(program.to_owned());
        }
    }

    fn add_included_files(&mut self, outline: &Outline) {
        for literal in &outline.literals {
            if literal.key.as_deref() == Some("path") {
                self.name_file(&literal.text);
            }
        }
        let includes = outline.calls.iter().filter(|call| call.name == "include");
        for path in includes.filter_map(|call| call.first_text()) {
            self.name_file(path);
        }
    }

    /// Whether the path is a Rust file in a package that nothing brings into the build.
    pub fn leaves_out(&self, path: &str) -> bool {
        let Some(stem) = path.strip_suffix(".rs") else {
            return false;
        };
        let around = self
            .packages
            .iter()
            .filter(|package| path.starts_with(*package));
        let Some(package) = around.max_by_key(|package| package.len()) else {
            return false;
        };
        let names: Vec<&str> = stem[package.len()..]
            .trim_end_matches("/mod")
            .split('/')
            .collect();
        let is_declared = |length| {
            self.modules
                .contains(&format!("{package}{}", names[..length].join("/")))
        };
        let is_compiled = match names[..] {
            ["tests", _] | ["tests", _, "main"] | ["src", "lib" | "main"] | ["src", "bin", ..] => {
                true
            }
            ["tests" | "src", ..] => (2..=names.len()).all(is_declared),
            _ => true,
        };
        !is_compiled && !self.named_files.contains(name_of(path))
    }
}

#[cfg(test)]
mod tests {
    use super::ModuleTree;
    use crate::code::ecosystems::described;
    use crate::syntax::{Language, Outline};

    #[test]
    fn a_package_is_its_own_program_unless_it_lists_some() {
        let package = "[package]\nname = \"tool\"\n[dependencies]\nclap = \"4\"\n";
        assert_eq!(
            described("Cargo.toml", package),
            ["program tool", "dependency clap"]
        );
        let listed = format!("{package}[[bin]]\nname = \"t\"\n");
        assert_eq!(
            described("Cargo.toml", &listed),
            ["program t", "dependency clap"]
        );
    }

    #[test]
    fn a_file_needs_a_declaration_for_each_level() {
        let code = "mod net; #[path = \"odd/x.rs\"] mod y; cfg_if! { mod unix; } // mod old;";
        let outline = Outline::read(Language::of("a.rs").unwrap(), code.as_bytes());
        let mut tree = ModuleTree::of_file("src/lib.rs", code, Some(&outline));
        tree.merge(ModuleTree::of_file("Cargo.toml", "", None));
        for compiled in [
            "src/net/mod.rs",
            "src/odd/x.rs",
            "src/unix.rs",
            "tests/a.rs",
            "build.rs",
        ] {
            assert!(!tree.leaves_out(compiled), "{compiled}");
        }
        for left_out in ["src/old.rs", "src/net/wire.rs", "tests/unit/a.rs"] {
            assert!(tree.leaves_out(left_out), "{left_out}");
        }
    }
}
