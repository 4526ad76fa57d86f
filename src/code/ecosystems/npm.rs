//! `package.json`, which npm, pnpm and yarn share.

use serde_json::Value;

use super::{Manifest, keys};
use crate::code::Declared;

pub(super) fn read(manifest: &mut Manifest) {
    let package: Value = serde_json::from_str(manifest.text).unwrap_or_default();
    manifest.declare(
        &Declared::Script { runner: "npm" },
        keys(&package["scripts"]),
    );
    manifest.declare(&Declared::Program, keys(&package["bin"]));
    // A lone program is named after the package, without its `@scope/`.
    if package["bin"].is_string() {
        let name = package["name"]
            .as_str()
            .and_then(|name| name.rsplit('/').next());
        manifest.declare(&Declared::Program, name);
    }
    for table in ["dependencies", "devDependencies", "peerDependencies"] {
        manifest.declare(&Declared::Dependency, keys(&package[table]));
    }
}

#[cfg(test)]
mod tests {
    use crate::code::ecosystems::described;

    #[test]
    fn a_package_is_read() {
        let text = r#"{"name": "@us/tool", "bin": "cli.js", "scripts": {"dev": "vite"},
            "devDependencies": {"vite": "7"}}"#;
        assert_eq!(
            described("web/package.json", text),
            ["npm dev", "program tool", "dependency vite"]
        );
        assert_eq!(described("package.json", "{"), [""; 0]);
    }
}
