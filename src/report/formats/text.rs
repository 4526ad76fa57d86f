//! One line for each problem, as compilers print them and editors read them.

use super::on_one_line;
use crate::report::{Diagnostic, Diagnostics};

pub(super) fn render(diagnostics: &Diagnostics) -> String {
    diagnostics.items.iter().map(line).collect()
}

fn line(item: &Diagnostic) -> String {
    let line = on_one_line(&format!(
        "{}:{}: {}: {} [{}]",
        item.path,
        item.lines.start,
        item.level,
        item.headline(),
        item.name()
    ));
    // This keeps the path from starting a workflow command, and an editor can still open it.
    if line.trim_start().starts_with("::") {
        return format!("./{line}\n");
    }
    line + "\n"
}
