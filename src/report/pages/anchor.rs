//! One anchor on a claim's card: where it points today, the code there, and why it fails.

use askama::Template;
use askama::filters::HtmlSafe;

use super::Edition;
use super::parts::{Badge, Tone};
use crate::anchor::{DiffLine, Found, Item, Status};
use crate::ops::show::{Preview, ShownAnchor};
use crate::text::{counted, joined, shell_word, short_id};

#[derive(Template)]
#[template(path = "anchor.html")]
pub struct AnchorView<'e> {
    item: &'e Item,
    preview: &'e Preview,
    edition: Edition,
}

impl HtmlSafe for AnchorView<'_> {}

impl<'e> AnchorView<'e> {
    pub fn new(anchor: &'e ShownAnchor, edition: Edition) -> Self {
        Self {
            item: &anchor.report.item,
            preview: &anchor.preview,
            edition,
        }
    }

    fn badge(&self) -> Badge {
        match self.item.status {
            Status::Current | Status::Moved => Badge::new("Holds", Tone::Good),
            Status::Changed => Badge::new("Changed", Tone::Warning),
            Status::Overturned => Badge::new("No longer true", Tone::Bad),
            Status::Missing => Badge::new("Gone", Tone::Bad),
            Status::Misrecorded => Badge::new("Recorded wrongly", Tone::Bad),
            Status::CommitMissing | Status::Unpinned | Status::Unsupported | Status::Unreadable => {
                Badge::new("Could not be checked", Tone::Warning)
            }
        }
    }

    /// Today's place or, for a search, the command that makes it.
    fn location(&self) -> String {
        match &self.item.found {
            Found::File { pinned, .. } if self.item.places().is_empty() => format!("was {pinned}"),
            Found::File { .. } => joined(self.item.places(), " = "),
            Found::Search { .. } if !self.edition.quotes_code() => "a search".to_owned(),
            Found::Search {
                pattern,
                case_insensitive,
                ..
            } => {
                let flags = if *case_insensitive { "-iE" } else { "-E" };
                let paths = self.item.found.searched_paths();
                let paths = joined(paths.iter().map(|path| shell_word(path)), " ");
                format!("git grep {flags} -e {} -- {paths}", shell_word(pattern))
            }
        }
    }

    fn remark(&self) -> Option<String> {
        match &self.item.found {
            Found::File { symbol, .. } => symbol.clone(),
            Found::Search { hits, expected, .. } => {
                let found = hits.map_or("not counted".into(), |hits| counted(hits, "hit"));
                Some(format!("{found}, expected {}", expected.in_words()))
            }
        }
    }

    fn culprit(&self) -> Option<String> {
        let culprit = self.item.explanation.culprit.as_ref()?;
        let (commit, subject) = (short_id(&culprit.commit), &culprit.subject);
        Some(format!(
            "Since {commit}, “{subject}”, by {}.",
            culprit.author
        ))
    }

    /// Each line after its margin, which for a search has the path too.
    fn lines(&self) -> Vec<(String, &str)> {
        let mut lines = Vec::new();
        for line in &self.preview.lines {
            let margin = match self.item.found {
                Found::Search { .. } => format!("{}:{}", line.path, line.line),
                Found::File { .. } => line.line.to_string(),
            };
            lines.push((margin, line.text.as_str()));
        }
        lines
    }
}

fn tone_of(line: &DiffLine) -> Tone {
    match line.sign {
        '-' => Tone::Bad,
        '+' => Tone::Good,
        _ => Tone::Quiet,
    }
}
