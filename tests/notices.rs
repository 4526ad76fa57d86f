//! Warnings and hints on the command line.

use crate::sandbox::{Sandbox, project};

#[test]
fn import_names_an_encoding_that_it_guessed() {
    let repo = Sandbox::new();
    repo.write("old.csv", b"statement\nThe caf\xe9 is open\n");
    repo.claims("import old.csv")
        .exits(0)
        .says("old.csv is not UTF-8, and was read as windows-1252.");
    repo.write("new.csv", "statement\nThe caf\u{e9} is shut\n");
    assert_eq!(repo.claims("import new.csv").exits(0).stderr, "");
}

#[test]
fn the_reminder_to_set_up_comes_last_and_once() {
    let clone = project().clone_as("clone", "");
    let unchanged = "hint: The catalog has not changed.\n";
    let reminder = "hint: This clone has no merge driver or hook for the catalog. \
                    Set them up: git claims init\n";
    assert_eq!(clone.claims("diff").stderr, [unchanged, reminder].concat());
    assert_eq!(clone.claims("diff").stderr, unchanged);
}
