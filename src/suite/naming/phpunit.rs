//! PHPUnit, which reports `method` or `method with data set …` under `Namespace.Class`.

use super::{Fit, is_in_another_file, is_its_class};
use crate::suite::case::Case;
use crate::suite::test::Test;

pub fn fit(test: &Test, case: &Case) -> Option<Fit> {
    let rest = case.name.strip_prefix(test.own_name())?;
    let is_named = rest.is_empty() || rest.starts_with(" with data set ");
    let is_there = is_its_class(test, &case.class) && !is_in_another_file(test, case);
    (is_named && is_there).then_some(Fit::Exact)
}
