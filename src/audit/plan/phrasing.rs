//! What a statement's wording tells, so that no later stage has to read its text.

use std::collections::BTreeSet;

use super::layouts::question_markers;
use super::limits::{Limit, without_label};
use super::names;
use super::statement::{Class, Statement};
use crate::audit::words::{re, stems};

/// What a statement says that a plain word in backticks is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WordKind {
    Function,
    Subcommand,
    Dependency,
}

const NOUNS: [(&str, WordKind); 6] = [
    ("function", WordKind::Function),
    ("method", WordKind::Function),
    ("subcommand", WordKind::Subcommand),
    ("command", WordKind::Subcommand),
    ("dependency", WordKind::Dependency),
    ("crate", WordKind::Dependency),
];

impl Statement {
    /// True of each command in a guide, and of each entry in a list of options.
    pub fn opens_with_code(&self) -> bool {
        self.text.starts_with('`')
    }

    /// Whether its verb, after any number and tags, asks for something new.
    pub fn asks_to_build(&self) -> bool {
        names::asks_to_build(&self.text)
    }

    /// Whether it asks to create something, where "add" may only ask to change it.
    pub fn says_create(&self) -> bool {
        self.text.contains("Create ") || self.text.contains("create ")
    }

    /// Whether unfinished code is just what it asks for.
    pub fn asks_for_stub(&self) -> bool {
        re!(r"(?i)\b(stub|placeholder|skeleton|scaffold)").is_match(&self.text)
    }

    /// Whether it has a "must", "shall" or "should" of its own.
    pub fn has_keyword(&self) -> bool {
        re!(r"(?i)\b(must|shall|should)(n.?t)?\b").is_match(&self.text)
    }

    /// Whether it is one line of a Given/When/Then scenario, which promises nothing alone.
    pub fn is_scenario_step(&self) -> bool {
        // In capitals, the word opens a whole requirement: "WHEN it fails, it SHALL retry".
        !self.text.starts_with("WHEN") && re!(r"(?i)^(given|when|then|and)\b").is_match(&self.text)
    }

    /// Whether it is one line of a scenario, and not a whole one that is written on a line.
    pub fn is_only_a_step(&self) -> bool {
        let is_whole = re!(r"(?i)^(given|when)\b.*\b(then|shall|must)\b").is_match(&self.text);
        let opens_a_step = re!(r"(?i)^(given|when|then|and|but)\b").is_match(&self.text);
        opens_a_step && !is_whole && self.label.is_none()
    }

    /// Whether it is the next step of a scenario, and not the start of another.
    pub fn goes_on_from(&self, above: &Self) -> bool {
        let opening = |it: &Self| it.text.split(' ').next().unwrap_or_default().to_lowercase();
        let starts_anew =
            opening(self) == "given" || (opening(self) == "when" && opening(above) == "then");
        self.is_only_a_step() && above.is_only_a_step() && !starts_anew
    }

    /// Whether it thanks, invites or points the reader somewhere, or is about the plan itself.
    pub fn is_a_pleasantry(&self) -> bool {
        if self.class == Class::Task {
            return re!(r"(?i)^[\d. ]*(final )?checkpoint\b").is_match(&self.text);
        }
        let is_about_the_plan = re!(r"(?i)^(why this priority|independent test)\b");
        let courtesy = re!(concat!(
            r"(?i)^(see|check out|refer to|for (more|details|further)|please|thanks?|feel free)\b",
            r"|\b(are|is) (very |always )?welcome\b|\blicensed under\b|\bcode of conduct\b",
        ));
        let is_a_demand = self.label.is_some() || self.stated_value.is_some() || self.has_keyword();
        is_about_the_plan.is_match(&self.text) || (courtesy.is_match(&self.text) && !is_a_demand)
    }

    /// Whether it is a task to write a document or comments.
    pub fn asks_for_words(&self) -> bool {
        let words = re!(concat!(
            r"(?i)\b(docs?|document\w*|readme|changelog|guide|manual|notes|\w+\.md",
            r"|docstrings?|(go|java|js|rust)doc|(code|inline|doc) comments)\b",
        ));
        words.is_match(&self.text)
    }

    /// Whether it is a task to try, look at or set up something, which no one change shows.
    pub fn leaves_no_trace(&self) -> bool {
        let phrases = re!(concat!(
            r"(?i)^([\w.-]*\d[\w.]*\W+|\[\w+\] *)*",
            r"(manually )?(run|verify|review|confirm|check that)\b",
            r"|\b(suite|tests|build|lint|ci) ((is|are|still|all) )*(green|pass(es|ing)?)\b",
            r"|\b(project|directory|folder) structure\b",
        ));
        phrases.is_match(&self.text)
    }

    /// Whether its writer marked a question in it as open.
    pub fn is_undecided(&self) -> bool {
        // Without its bracket and its question, a marker is only being talked about.
        question_markers().any(|marker| self.text.contains(&format!("[{marker}:")))
            || re!(r"\bTBD\b").is_match(&self.text)
    }

    /// Goes by the noun that follows the word, as in "the `sync` subcommand".
    pub fn kind_of(&self, word: &str) -> Option<WordKind> {
        let (_, kind) = NOUNS
            .iter()
            .find(|(noun, _)| self.text.contains(&format!("`{word}` {noun}")))?;
        Some(*kind)
    }

    /// The stems of what it is about, which are the same whether it wants that or rules it out.
    pub fn topic(&self) -> BTreeSet<String> {
        let stance = re!(r"(?i)\b(never|provide|offer|include|allow)\b");
        let text = without_label(&self.text);
        let mut topic = stems(&stance.replace_all(text, ""));
        // Version 1 is not version 2.
        topic.extend(
            re!(r"\w*\d\w*")
                .find_iter(text)
                .map(|it| it.as_str().into()),
        );
        topic
    }

    /// Whether its heading, or the rest of its table, has to say what it is about.
    pub fn is_fragment(&self) -> bool {
        let fragment = re!(r"(?i)^(must|shall|should|may)\b|^[\w -]+: | \| ");
        self.label.is_none() && fragment.is_match(&self.text)
    }

    pub fn negations(&self) -> usize {
        re!(r"(?i)\b(not|no|never|cannot)\b")
            .find_iter(&self.text)
            .count()
    }

    /// The one numeric bound that it sets.
    pub fn limit(&self) -> Option<Limit> {
        Limit::in_sentence(&self.text)
    }
}
