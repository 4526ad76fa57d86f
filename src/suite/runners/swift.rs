//! SwiftPM and Xcode. Their reports are read with `--junit`, and their projects are not looked for.

use super::Runner;
use crate::suite::case::Case;
use crate::suite::naming::{Fit, xctest};
use crate::suite::test::Test;

pub struct Swift;

impl Runner for Swift {
    fn languages(&self) -> &'static [&'static str] {
        &["swift"]
    }

    fn fit(&self, test: &Test, case: &Case) -> Option<Fit> {
        xctest::fit(test, case)
    }
}
