//! Reads the commands that a guide tells its reader to type.

use super::DocumentReader;
use crate::audit::plan::blocks::Block;
use crate::audit::plan::document::Genre;
use crate::audit::plan::names::{Named, Role, ShellReader};
use crate::audit::plan::statement::Requirement;
use crate::catalog::Lines;

/// What a fence may call a shell. Many say nothing.
const SHELLS: [&str; 8] = [
    "",
    "sh",
    "bash",
    "shell",
    "console",
    "zsh",
    "shell-session",
    "terminal",
];
const PROMPTS: [&str; 2] = ["$ ", "% "];

struct TypedLine {
    command: String,
    lines: Lines,
}

impl DocumentReader<'_> {
    pub(super) fn read_commands(&mut self, language: &str, block: &Block) {
        if self.document.genre != Genre::Guide || !SHELLS.contains(&language) {
            return;
        }
        let has_prompts = block.text.lines().any(|line| after_prompt(line).is_some());
        // A bare fence may hold output, where a sentence only happens to start like a command.
        let may_be_output = language.is_empty() && !has_prompts;
        let mut shell = ShellReader::default();
        for TypedLine { command, lines } in typed_lines(block, has_prompts) {
            self.tutorial.follow(&command, self.sections.level());
            let names = shell.read(&command);
            if names.is_empty() || (may_be_output && command.ends_with(['.', ':', ','])) {
                continue;
            }
            let role = Role::Mentioned;
            let mut names = Vec::from_iter(names.into_iter().map(|name| Named { name, role }));
            self.situate(&mut names);
            self.add_naming(&format!("`{command}`"), lines, Requirement::Required, names);
        }
    }
}

/// Leaves out the output between prompts, and joins the lines that a backslash continues.
fn typed_lines(block: &Block, has_prompts: bool) -> Vec<TypedLine> {
    let mut typed: Vec<TypedLine> = Vec::new();
    for (number, line) in (block.lines.start..).zip(block.text.lines()) {
        if let Some(open) = typed.last_mut()
            && open.command.ends_with('\\')
        {
            let start = open.command.trim_end_matches([' ', '\\']);
            open.command = format!("{start} {}", line.trim());
            open.lines.end = number;
            continue;
        }
        let command = match after_prompt(line) {
            Some(command) => command,
            None if has_prompts => continue,
            None => line.trim(),
        };
        typed.push(TypedLine {
            command: command.into(),
            lines: Lines::only(number),
        });
    }
    typed
}

fn after_prompt(line: &str) -> Option<&str> {
    let line = line.trim_start();
    PROMPTS.iter().find_map(|prompt| line.strip_prefix(prompt))
}
