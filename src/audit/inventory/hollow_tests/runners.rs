//! Whether a JavaScript project has anything that would run its tests.

use crate::audit::words::re;
use crate::code::paths::name_of;
use crate::code::{CodeFile, Codebase, ImportTarget};

/// Whether there are manifests, none has a test script, and no setting or script names a runner.
pub fn has_none_for_javascript(code: &Codebase) -> bool {
    let runner = re!(concat!(
        r#"(?i)"test[\w:-]*" *:|\b(jest|vitest|mocha|jasmine|karma|ava|tape?|uvu|qunit|cypress"#,
        r"|playwright|wdio|detox|deno|bun|hardhat|truffle|react-scripts)\b|--test\b",
    ));
    let is_manifest = |file: &CodeFile| name_of(&file.path) == "package.json";
    let mut settings = code.files.iter().filter(|file| !file.is_javascript());
    code.files.iter().any(is_manifest) && !settings.any(|file| runner.is_match(&file.text))
}

/// Whether its `describe` and `it` can only come from a runner that has to be installed.
pub fn needs_one(file: &CodeFile) -> bool {
    let outline = &file.outline;
    let is_framework = |name: &str| matches!(name, "it" | "test" | "describe");
    let mut imports = outline.imports.iter().zip(&file.targets);
    let brings_its_own = imports.any(|(import, target)| {
        let is_installed = matches!(target, ImportTarget::Package(name)
            if name == "vitest" || name == "@jest/globals");
        let is_built_in = matches!(import.module.as_deref(), Some("node:test" | "bun:test"));
        is_built_in || (!is_installed && import.bindings.iter().any(|it| is_framework(&it.local)))
    });
    let defines_its_own = outline.definitions.iter().any(|it| is_framework(it.name()));
    file.is_javascript() && !brings_its_own && !defines_its_own
}
