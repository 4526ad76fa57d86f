//! All output. Results go to stdout; errors, warnings and hints go to stderr.

use std::borrow::Cow;
use std::fmt::{Display, Write as _};
use std::io::{self, IsTerminal, Write};

use anstream::{AutoStream, ColorChoice};
use owo_colors::OwoColorize;
use serde::Serialize;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::error::Error;
use crate::ops::Notice;
use crate::wording::{Aside, Asides};

pub struct Ui {
    pub json: bool,
    color: ColorChoice,
    /// Absent in a pipe, where nothing is cut or wrapped.
    width: Option<usize>,
    pending: String,
    /// Held back until the result is out, so that they are the last thing on the screen.
    asides: Asides,
}

/// Makes users' text harmless to a terminal: control characters show as escapes, on one line.
pub fn safe(text: &str) -> Cow<'_, str> {
    let is_harmful = |c: char| {
        c.is_control()
            || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{2028}' | '\u{2029}')
    };
    if !text.contains(is_harmful) {
        return text.into();
    }
    let mut out = String::new();
    for c in text.chars() {
        match c {
            '\t' => out.push_str("    "),
            _ if is_harmful(c) => out.extend(c.escape_default()),
            _ => out.push(c),
        }
    }
    out.into()
}

impl Ui {
    pub fn new(json: bool, color: ColorChoice) -> Self {
        let columns = || std::env::var("COLUMNS").ok()?.parse().ok();
        let measured = || terminal_size::terminal_size().map(|(width, _)| usize::from(width.0));
        let width = io::stdout()
            .is_terminal()
            .then(|| measured().or_else(columns))
            .flatten();
        Self {
            json,
            color,
            width,
            pending: String::new(),
            asides: Asides::default(),
        }
    }

    /// A line of the result. Users' text in it must have been through [`safe`], `fit` or `wrap`.
    pub fn line(&mut self, text: impl Display) {
        let _ = writeln!(self.pending, "{text}");
    }

    /// A document, such as a script or a table, exactly as it is.
    pub fn raw(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.flush()?;
        let mut stdout = io::stdout().lock();
        stdout.write_all(bytes).and_then(|()| stdout.flush())
    }

    /// Shows a result: as JSON, or else in the words that `describe` finds for it.
    pub fn report<T: Serialize>(&mut self, result: &T, describe: impl FnOnce(&mut Self, &T)) {
        if self.json {
            let json = serde_json::to_string_pretty(result).expect("results are plain data");
            self.line(json);
        } else {
            describe(self, result);
        }
    }

    /// Users' text, cut to what is left of the terminal's line after `used` columns.
    pub fn fit(&self, text: &str, used: usize) -> String {
        let one_line = text.replace('\n', " ");
        let text = safe(&one_line);
        let Some(room) = self
            .width
            .map(|width| width.saturating_sub(used).max(20))
            .filter(|&room| text.width() > room)
        else {
            return text.into_owned();
        };
        let mut taken = 0;
        let fits = |c: &char| {
            taken += c.width().unwrap_or(0);
            taken < room
        };
        text.chars().take_while(fits).chain(['…']).collect()
    }

    /// Users' text in full, indented, and broken between words to fit a terminal.
    pub fn wrap(&mut self, indent: usize, text: &str) {
        let room = self
            .width
            .map_or(usize::MAX, |width| width.saturating_sub(indent).max(20));
        for paragraph in text.lines() {
            let mut line = String::new();
            for word in safe(paragraph).split_inclusive(' ') {
                if self.width.is_some()
                    && !line.is_empty()
                    && line.width() + word.trim_end().width() > room
                {
                    self.line(format_args!(
                        "{:indent$}{}",
                        "",
                        std::mem::take(&mut line).trim_end()
                    ));
                }
                line.push_str(word);
            }
            self.line(format_args!("{:indent$}{line}", ""));
        }
    }

    pub fn flush(&mut self) -> io::Result<()> {
        let pending = std::mem::take(&mut self.pending);
        // JSON has no colours to strip, and stripping would also take DEL out of its strings.
        let choice = if self.json {
            ColorChoice::AlwaysAnsi
        } else {
            self.color
        };
        let mut stdout = io::stdout().lock();
        match if choice == ColorChoice::Auto {
            AutoStream::choice(&stdout)
        } else {
            choice
        } {
            // Stripping in one go spares a system call for each line.
            ColorChoice::Never => stdout.write_all(
                anstream::adapter::strip_str(&pending)
                    .to_string()
                    .as_bytes(),
            )?,
            chosen => AutoStream::new(&mut stdout, chosen).write_all(pending.as_bytes())?,
        }
        stdout.flush()
    }

    pub fn defuse_workflow_commands(&mut self) {
        self.pending = self
            .pending
            .replace("##[", "## [")
            .replace(" ::", " : :")
            .replace("\n::", "\n: :");
    }

    /// Sends what has been said so far to stderr instead, as a hook or a merge driver should.
    pub fn divert(&mut self) {
        let pending = std::mem::take(&mut self.pending);
        let _ = AutoStream::new(io::stderr().lock(), self.color).write_all(pending.as_bytes());
    }

    /// Shows what has been said so far, and reads one line of answer. `None` at the end of input.
    pub fn ask(&mut self, question: &str) -> Option<String> {
        let _ = write!(self.pending, "{} ", question.bold());
        self.divert();
        io::stdin().lines().next()?.ok()
    }

    fn aside(&self, label: impl Display, text: &str) {
        let mut stderr = AutoStream::new(io::stderr().lock(), self.color);
        for line in text.lines() {
            let _ = writeln!(stderr, "{label} {}", safe(line));
        }
    }

    /// A warning to show after the result.
    pub fn warn(&mut self, text: impl Into<String>) {
        self.asides.push(Aside::Warning(text.into()));
    }

    /// A hint to show after the result.
    pub fn hint(&mut self, text: impl Into<String>) {
        self.asides.push(Aside::Hint(text.into()));
    }

    /// A hint that cannot wait for the result.
    pub fn hint_now(&self, text: impl AsRef<str>) {
        self.aside("hint:".cyan(), text.as_ref());
    }

    pub fn notice(&self, notice: &Notice) {
        if let Notice::Hint(text) = notice {
            self.hint_now(text);
        }
    }

    /// Shows an operation's notices, and then the command's own warnings and hints.
    pub fn show_asides(&mut self, notices: Vec<Notice>) {
        let mut asides = Asides::default();
        asides.add_notices(notices);
        for aside in std::mem::take(&mut self.asides) {
            asides.push(aside);
        }
        for aside in asides {
            match aside {
                Aside::Warning(text) => self.aside("warning:".yellow().bold(), &text),
                Aside::Hint(text) => self.hint_now(text),
            }
        }
    }

    pub fn error(&mut self, error: &Error) {
        self.pending.clear();
        if self.json {
            self.report(&serde_json::json!({ "error": error }), |_, _| {});
        } else {
            self.aside("error:".red().bold(), &safe(&error.message));
            self.aside("hint:".cyan(), &error.hint);
        }
    }
}
