use super::ImportTarget;
use crate::code::Codebase;

/// Where each import of the first file leads. The other files are empty unless they are given text.
fn targets(files: &[(&str, &str)], empty: &[&str]) -> Vec<String> {
    let mut all = files.to_vec();
    all.extend(empty.iter().map(|path| (*path, "")));
    let code = Codebase::of(&all);
    let describe = |target: &ImportTarget| match target {
        ImportTarget::Local(ids) => {
            let paths = ids.iter().map(|&id| &code.files[id].path);
            crate::text::joined(paths, " ")
        }
        ImportTarget::Missing => "missing".into(),
        ImportTarget::Package(name) => format!("package {name}"),
        ImportTarget::Unknown => "unknown".into(),
    };
    let importer = &code.files[code.id_of(files[0].0).unwrap()];
    importer.targets.iter().map(describe).collect()
}

#[test]
fn javascript_follows_paths_aliases_and_workspaces() {
    let code = "import a from './net.js'; import {b} from '../ui'; export * from '@/ui/list';
        import './logo.png?url'; import '@shop/core'; import '@app/net'; import 'net/x';
        require('./gone'); import('@/gone'); import(`./pages/${name}`);";
    let files = [
        ("src/app/main.ts", code),
        ("core/package.json", r#"{"name": "@shop/core"}"#),
    ];
    let empty = [
        "src/app/net.ts",
        "src/app/logo.png",
        "src/ui/index.tsx",
        "src/ui/list.tsx",
        "core/src/index.ts",
    ];
    assert_eq!(
        targets(&files, &empty),
        [
            "src/app/net.ts",
            "src/ui/index.tsx",
            "src/ui/list.tsx",
            "",
            "core/src/index.ts",
            "src/app/net.ts",
            "package net",
            "missing",
            "missing",
            "unknown",
        ]
    );
}

#[test]
fn python_follows_dots_and_search_paths() {
    let code = "import json, shop.db as db\nfrom shop import cart\nfrom shop.gone import x\n";
    let empty = [
        "src/shop/__init__.py",
        "src/shop/json.py",
        "src/shop/db.py",
        "src/shop/cart.py",
    ];
    assert_eq!(
        targets(&[("tests/test_a.py", code)], &empty),
        [
            "package json",
            "src/shop/db.py src/shop/__init__.py",
            "src/shop/__init__.py src/shop/cart.py",
            "missing",
        ]
    );
    let relative = "from ..db import x\nfrom .gone import y\n";
    assert_eq!(
        targets(&[("src/shop/web/views.py", relative)], &empty),
        ["src/shop/db.py", "missing"]
    );
}

#[test]
fn a_path_behind_an_alias_is_read_as_any_path() {
    let code = "import '@/ui//list'; import '@/ui/./list'; import '@/../setup';";
    assert_eq!(
        targets(&[("src/main.ts", code)], &["src/ui/list.tsx"]),
        ["src/ui/list.tsx", "src/ui/list.tsx", "unknown"]
    );
}

#[test]
fn go_follows_its_module() {
    let code = "package main\nimport (\n\"fmt\"\n\"x.org/shop/db\"\n\"x.org/shop/gone\"\n)\n";
    let files = [("cmd/main.go", code), ("go.mod", "module x.org/shop\n")];
    assert_eq!(
        targets(&files, &["db/open.go", "db/inner/a.go"]),
        ["package fmt", "db/open.go", "missing"]
    );
}

#[test]
fn java_follows_packages() {
    let code = "import shop.db.Store; import static shop.db.Store.open; import shop.db.Gone;
        import java.util.List;";
    let files = [
        ("Main.java", code),
        ("Store.java", "package shop.db; class Store {}"),
    ];
    assert_eq!(
        targets(&files, &[]),
        ["Store.java", "Store.java", "missing", "package java.util"]
    );
}

#[test]
fn rust_follows_crates() {
    let code = "use my_shop::db::{open, Store}; use std::fs;";
    let files = [
        ("tests/a.rs", code),
        ("Cargo.toml", "[package]\nname = \"my-shop\"\n"),
    ];
    assert_eq!(
        targets(&files, &["src/db/mod.rs"]),
        ["src/db/mod.rs", "package std"]
    );
}

#[test]
fn other_languages_name_files() {
    let ruby = "require 'shop/db'\nrequire_relative 'gone'\nrequire 'json'\n";
    assert_eq!(
        targets(&[("app.rb", ruby)], &["lib/shop/db.rb"]),
        ["lib/shop/db.rb", "missing", "unknown"]
    );
    assert_eq!(
        targets(&[("a.c", "#include \"db.h\"\n")], &["inc/db.h", "db.c"]),
        ["inc/db.h"]
    );
}

#[test]
fn a_python_package_may_be_named_after_the_library_that_it_wraps() {
    let code = (
        "shop/adapters/redis/cache.py",
        "from redis.client import Redis\n",
    );
    let empty = [
        "shop/adapters/__init__.py",
        "shop/adapters/redis/__init__.py",
    ];
    let manifest = ("pyproject.toml", "[project]\ndependencies = ['redis']\n");
    assert_eq!(targets(&[code, manifest], &empty), ["package redis"]);
    assert_eq!(targets(&[code], &empty), ["unknown"]);
}
