//! All output. Results go to stdout; errors, warnings and hints go to stderr.
//!
//! A failure to write to stderr is ignored, since there is nowhere to report it.

use std::borrow::Cow;
use std::fmt::{Display, Write as _};
use std::io::{self, IsTerminal, Write};

use anstream::adapter::strip_str;
use anstream::{AutoStream, ColorChoice};
use owo_colors::OwoColorize;
use serde::Serialize;
use textwrap::{Options, WordSeparator, WordSplitter};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::error::Error;
use crate::ops::Notice;
use crate::report::ci_log;
use crate::wording::{Aside, Asides};

/// In fewer columns than this, text is harder to read than if it overflows.
const MIN_ROOM: usize = 20;
/// Ctrl-D.
const END_OF_INPUT: char = '\u{4}';

pub struct Ui {
    pub json: bool,
    color: ColorChoice,
    /// Absent in a pipe, where nothing is cut or wrapped.
    width: Option<usize>,
    /// The result so far. It is dropped if the command ends in an error.
    pending: String,
    /// Held back until the result is out, so that they are the last thing on the screen.
    asides: Asides,
}

impl Ui {
    pub fn new(json: bool, color: ColorChoice) -> Self {
        Self {
            json,
            color,
            width: terminal_width(),
            pending: String::new(),
            asides: Asides::default(),
        }
    }

    /// For a callback that speaks on stderr while an operation runs.
    pub fn announcer(&self) -> Self {
        Self::new(false, self.color)
    }

    /// Shows a result: as JSON, or else in the words that `describe` finds for it.
    pub fn report<T: Serialize>(&mut self, result: &T, describe: impl FnOnce(&mut Self, &T)) {
        if self.json {
            self.report_json(result);
        } else {
            describe(self, result);
        }
    }

    /// Like [`Self::report`], for a result that JSON holds in an object under this one key.
    pub fn report_under<T: Serialize + ?Sized>(
        &mut self,
        key: &str,
        result: &T,
        describe: impl FnOnce(&mut Self, &T),
    ) {
        if self.json {
            self.report_json(&serde_json::json!({ key: result }));
        } else {
            describe(self, result);
        }
    }

    /// Shows a result as JSON, whether or not that was asked for.
    pub fn report_json(&mut self, result: &impl Serialize) {
        self.json = true;
        let json = serde_json::to_string_pretty(result).expect("results are plain data");
        self.line(ci_log::in_json(&json));
    }

    /// A line of the result. Users' text in it must have been through [`safe`] or `fit`.
    pub fn line(&mut self, text: impl Display) {
        let _ = writeln!(self.pending, "{text}");
    }

    /// A document, such as a script or a table, exactly as it is.
    pub fn raw(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.flush()?;
        let mut stdout = io::stdout().lock();
        stdout.write_all(bytes)?;
        stdout.flush()
    }

    /// Users' text, cut to what is left of the terminal's line after `used` columns.
    pub fn fit(&self, text: &str, used: usize) -> String {
        let one_line = text.replace('\n', " ");
        let text = safe(&one_line);
        match self.room_after(used) {
            Some(room) if text.width() > room => cut_to(&text, room),
            _ => text.into_owned(),
        }
    }

    /// Users' text in full, indented, and broken between words to fit a terminal.
    pub fn wrap(&mut self, indent: usize, text: &str) {
        let room = self.room_after(indent);
        for paragraph in text.lines() {
            let paragraph = safe(paragraph);
            let lines = match room {
                Some(room) => wrapped(&paragraph, room),
                None => vec![Cow::Borrowed(&*paragraph)],
            };
            for line in lines {
                self.line(format_args!("{:indent$}{line}", ""));
            }
        }
    }

    fn room_after(&self, used: usize) -> Option<usize> {
        Some(self.width?.saturating_sub(used).max(MIN_ROOM))
    }

    pub fn flush(&mut self) -> io::Result<()> {
        let pending = self.take_pending();
        let mut stdout = io::stdout().lock();
        let color = match self.color {
            // JSON has no colours to strip, and stripping would also take DEL out of its strings.
            _ if self.json => ColorChoice::AlwaysAnsi,
            ColorChoice::Auto => AutoStream::choice(&stdout),
            chosen => chosen,
        };
        if color == ColorChoice::Never {
            // Stripping in one go spares a system call for each line.
            stdout.write_all(strip_str(&pending).to_string().as_bytes())?;
        } else {
            AutoStream::new(&mut stdout, color).write_all(pending.as_bytes())?;
        }
        stdout.flush()
    }

    /// What has been said so far, with nothing in it that a CI runner would obey.
    fn take_pending(&mut self) -> String {
        let pending = std::mem::take(&mut self.pending);
        if self.json {
            return pending;
        }
        pending.split_inclusive('\n').map(fit_for_a_log).collect()
    }

    /// Sends what has been said so far to stderr instead, as a hook or a merge driver should.
    pub fn divert(&mut self) {
        let pending = self.take_pending();
        let _ = AutoStream::new(io::stderr().lock(), self.color).write_all(pending.as_bytes());
    }

    /// Shows what has been said so far, and reads one line of answer. `None` at the end of input.
    pub fn ask(&mut self, question: &str) -> Option<String> {
        let _ = write!(self.pending, "{} ", question.bold());
        self.divert();
        io::stdin().lines().next()?.ok()
    }

    /// Waits for one of these keys. `None` if the person interrupts, or the input ends.
    pub fn ask_key(&mut self, keys: &[char]) -> Option<char> {
        self.divert();
        let terminal = console::Term::stderr();
        loop {
            let key = match terminal.read_key_raw().ok()? {
                console::Key::Char(END_OF_INPUT) | console::Key::CtrlC => return None,
                console::Key::Char(key) => key.to_ascii_lowercase(),
                // Some function keys send a letter after this.
                console::Key::UnknownEscSeq(start) if start.last() == Some(&'O') => {
                    terminal.read_key_raw().ok()?;
                    continue;
                }
                _ => continue,
            };
            if keys.contains(&key) {
                return Some(key);
            }
        }
    }

    /// The present end of the result, to count from or to go back to.
    pub fn mark(&self) -> usize {
        self.pending.len()
    }

    pub fn lines_since(&self, mark: usize) -> usize {
        self.pending[mark..].lines().count()
    }

    pub fn take_back(&mut self, mark: usize) {
        self.pending.truncate(mark);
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
        self.labelled("hint:".cyan(), text.as_ref());
    }

    /// Shows a command that is about to be executed.
    pub fn announce(&self, command: &str) {
        self.labelled("$".bold(), command);
    }

    /// Shows an operation's notices, and then the command's own warnings and hints.
    pub fn show_asides(&mut self, notices: Vec<Notice>) {
        let mut asides = Asides::from(notices);
        for own in std::mem::take(&mut self.asides) {
            asides.push(own);
        }
        for aside in asides {
            match aside {
                Aside::Warning(text) => self.labelled("warning:".yellow().bold(), &text),
                Aside::Hint(text) => self.hint_now(text),
            }
        }
    }

    /// Shows an error in the place of the result.
    pub fn error(&mut self, error: &Error) {
        self.pending.clear();
        if self.json {
            self.report_json(&serde_json::json!({ "error": error }));
        } else {
            self.labelled("error:".red().bold(), &safe(&error.message));
            self.hint_now(&error.hint);
        }
    }

    fn labelled(&self, label: impl Display, text: &str) {
        let mut stderr = AutoStream::new(io::stderr().lock(), self.color);
        for line in text.lines() {
            let _ = writeln!(stderr, "{label} {}", ci_log::in_text(&safe(line)));
        }
    }
}

/// A colour code in a command would hide it here and be stripped later, so such a line loses them.
fn fit_for_a_log(line: &str) -> Cow<'_, str> {
    let plain = strip_str(line).to_string();
    let defused = ci_log::in_text(&plain);
    if defused == plain {
        line.into()
    } else {
        defused.into_owned().into()
    }
}

fn terminal_width() -> Option<usize> {
    if !io::stdout().is_terminal() {
        return None;
    }
    match terminal_size::terminal_size() {
        Some((width, _)) => Some(usize::from(width.0)),
        None => std::env::var("COLUMNS").ok()?.parse().ok(),
    }
}

/// Makes users' text harmless to a terminal: control characters show as escapes, on one line.
pub fn safe(text: &str) -> Cow<'_, str> {
    if !text.contains(is_harmful) {
        return text.into();
    }
    let mut escaped = String::new();
    for c in text.chars() {
        match c {
            '\t' => escaped.push_str("    "),
            _ if is_harmful(c) => escaped.extend(c.escape_default()),
            _ => escaped.push(c),
        }
    }
    escaped.into()
}

fn is_harmful(c: char) -> bool {
    let reorders_text = matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    let breaks_line = matches!(c, '\u{2028}' | '\u{2029}');
    c.is_control() || reorders_text || breaks_line
}

/// The start of the text and an ellipsis, in at most `room` columns.
fn cut_to(text: &str, room: usize) -> String {
    let mut kept = String::new();
    let mut columns = 0;
    for c in text.chars() {
        columns += c.width().unwrap_or(0);
        if columns >= room {
            break;
        }
        kept.push(c);
    }
    kept.push('…');
    kept
}

/// Breaks only at spaces, so that an id, a path or a URL can be copied whole.
fn wrapped(paragraph: &str, room: usize) -> Vec<Cow<'_, str>> {
    let options = Options::new(room)
        .word_separator(WordSeparator::AsciiSpace)
        .word_splitter(WordSplitter::NoHyphenation)
        .break_words(false);
    textwrap::wrap(paragraph, options)
}

#[cfg(test)]
mod tests {
    use super::{cut_to, wrapped};

    #[test]
    fn lines_are_filled_and_no_word_is_broken() {
        assert_eq!(
            wrapped("see CLM-0001 and https://example.com/a-long-path now", 8),
            [
                "see",
                "CLM-0001",
                "and",
                "https://example.com/a-long-path",
                "now"
            ]
        );
        assert_eq!(wrapped("one two  three", 7), ["one two", "three"]);
        assert_eq!(wrapped("", 7), [""]);
    }

    #[test]
    fn wide_characters_take_two_columns() {
        assert_eq!(wrapped("日本 語の 文", 9), ["日本 語の", "文"]);
        assert_eq!(cut_to("日本語の文", 6), "日本…");
    }
}
