//! Where a runner finds a test, which its own file does not always say.
//!
//! A test has no home if nothing would run it, and several if subclasses or binaries share it.

pub mod classes;
pub mod crates;
pub mod go_packages;

use super::naming::Fit;

#[derive(Clone, Debug)]
pub struct Home {
    /// Go's import path, or the name of Cargo's package. Empty if it is not known.
    pub package: String,
    /// The binary that it is built into, as `lib/NAME`, `bin/NAME`, `test/NAME` and so on.
    pub target: String,
    /// The file of its class, or the root of its crate.
    pub file: String,
    /// What stands before its own name: namespaces and classes, modules, or a Go suite's test.
    pub names: Vec<String>,
    /// How well a case fits that is reported just there.
    pub fit: Fit,
}

impl Home {
    pub fn new(file: &str, names: Vec<String>) -> Self {
        Self {
            package: String::new(),
            target: String::new(),
            file: file.into(),
            names,
            fit: Fit::Exact,
        }
    }
}
