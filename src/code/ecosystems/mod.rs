//! Programs, scripts and dependencies, from the manifests that declare them.

pub mod cargo;
mod go;
mod make;
mod npm;
mod python;
pub mod toolchains;

use serde_json::Value;

use super::paths::name_of;
use super::{Declaration, Declared};

/// What a file declares if it is a manifest. One that cannot be parsed declares nothing.
pub fn declarations(path: &str, text: &str) -> Vec<Declaration> {
    let mut manifest = Manifest {
        text: text.trim_start_matches('\u{FEFF}'),
        declarations: Vec::new(),
    };
    match name_of(path) {
        "Cargo.toml" => cargo::read(&mut manifest),
        "go.mod" => go::read(&mut manifest),
        "Makefile" | "makefile" | "GNUmakefile" => make::read_makefile(&mut manifest),
        "justfile" | "Justfile" => make::read_justfile(&mut manifest),
        "package.json" => npm::read(&mut manifest),
        "pyproject.toml" => python::read_pyproject(&mut manifest),
        "requirements.txt" => python::read_requirements(&mut manifest),
        "setup.py" | "setup.cfg" => python::read_entry_points(&mut manifest),
        _ => {}
    }
    manifest.declarations
}

struct Manifest<'t> {
    text: &'t str,
    declarations: Vec<Declaration>,
}

impl Manifest<'_> {
    fn toml(&self) -> Value {
        toml::from_str(self.text).unwrap_or_default()
    }

    /// Parsers give no positions, so each name is placed where it first stands, quoted if possible.
    fn declare(&mut self, what: &Declared, names: impl IntoIterator<Item = impl AsRef<str>>) {
        for name in names {
            let name = name.as_ref();
            let offset = self
                .text
                .find(&format!("\"{name}\""))
                .or_else(|| self.text.find(name));
            let line = self.text[..offset.unwrap_or(0)].matches('\n').count() as u32 + 1;
            self.declarations
                .push(Declaration::at_line(what.clone(), name, line));
        }
    }
}

fn keys(object: &Value) -> impl Iterator<Item = &String> {
    object
        .as_object()
        .into_iter()
        .flat_map(|object| object.keys())
}

fn items(array: &Value) -> &[Value] {
    array.as_array().map_or(&[], Vec::as_slice)
}

#[cfg(test)]
fn described(path: &str, text: &str) -> Vec<String> {
    declarations(path, text)
        .iter()
        .map(Declaration::described)
        .collect()
}
