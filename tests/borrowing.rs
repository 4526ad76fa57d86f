//! `run --at` borrows installed dependencies, which must not lead back to the working tree's code.
#![cfg(unix)]

use std::os::unix::fs::symlink;

use crate::sandbox::Sandbox;

#[test]
fn a_workspace_link_leads_to_the_commits_package() {
    let repo = Sandbox::with(&[(".gitignore", "node_modules\n"), ("pkg/size", "old")]);
    repo.write("node_modules/other/size", "old");
    repo.write("node_modules/@shop/.keep", "");
    symlink("../pkg", repo.dir.join("node_modules/pkg")).unwrap();
    symlink("../../pkg", repo.dir.join("node_modules/@shop/pkg")).unwrap();
    repo.write("pkg/size", "new");
    for package in ["pkg", "@shop/pkg", "other"] {
        repo.record(&format!(
            "run --at HEAD -- grep old node_modules/{package}/size"
        ));
    }
    assert_eq!(repo.read("node_modules/other/size"), "old");
}

#[test]
#[ignore = "needs Python"]
fn an_editable_install_leads_to_the_commits_package() {
    let repo = Sandbox::with(&[(".gitignore", ".venv\n"), ("lib/size.py", "N = 1\n")]);
    repo.run("python3 -m venv --without-pip .venv").exits(0);
    let site = repo.run(".venv/bin/python -c 'import site; print(site.getsitepackages()[0])'");
    let root = repo.dir.display();
    repo.write(
        &format!("{}/size.pth", site.stdout.trim()),
        format!("{root}/lib\n"),
    );
    let script = format!("#!{root}/.venv/bin/python\nimport size\nassert size.N == 1\n");
    repo.write(".venv/bin/check-size", script);
    repo.run("chmod +x .venv/bin/check-size").exits(0);
    repo.write("lib/size.py", "N = 22\n");

    repo.claims("run -- .venv/bin/check-size").exits(1);
    repo.record("run --at HEAD -- .venv/bin/check-size");
    repo.run("sh -c '. .venv/bin/activate; git claims run --at HEAD -- check-size'")
        .exits(0);
}

#[test]
fn a_commit_is_not_built_in_cargos_shared_folder() {
    let manifest = "[package]\nname = 'size'\nversion = '0.1.0'\n[workspace]\n";
    let source = "#[test]\nfn fits() { assert!(1 < 2) }\n";
    let repo = Sandbox::with(&[("Cargo.toml", manifest), ("src/lib.rs", source)]);
    let shared = repo.dir.join("../shared");
    let variable = format!("CARGO_TARGET_DIR='{}'", shared.display());
    repo.run(&format!("env {variable} git claims run --at HEAD"))
        .exits(0);
    assert!(!shared.exists());
}
