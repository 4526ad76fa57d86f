//! One renderer for each format. In each of them, what a user wrote stays plain text.

mod github;
mod gitlab;
mod junit;
mod markdown;
mod sarif;
mod text;

use super::Diagnostics;
use crate::catalog::vocabulary;

vocabulary! {
    ReportFormat {
        Text = "text",
        Markdown = "markdown",
        Sarif = "sarif",
        Github = "github",
        Gitlab = "gitlab",
        Junit = "junit",
    }
}

impl ReportFormat {
    pub fn render(self, diagnostics: &Diagnostics) -> String {
        match self {
            Self::Text => text::render(diagnostics),
            Self::Markdown => markdown::render(diagnostics),
            Self::Sarif => sarif::render(diagnostics),
            Self::Github => github::render(diagnostics),
            Self::Gitlab => gitlab::render(diagnostics),
            Self::Junit => junit::render(diagnostics),
        }
    }
}

/// Replaces what XML forbids and a terminal obeys. Line feeds and tabs stay.
fn without_controls(text: &str) -> String {
    let is_forbidden = |c: char| match c {
        '\n' | '\t' => false,
        '\u{FFFE}' | '\u{FFFF}' => true,
        _ => c.is_control(),
    };
    text.replace(is_forbidden, "\u{FFFD}")
}

/// Like [`without_controls`], with a space for each line break.
fn on_one_line(text: &str) -> String {
    without_controls(text.trim_end_matches('\n')).replace('\n', " ")
}
