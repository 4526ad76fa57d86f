//! Lines of the plan that name no code, and yet speak of the work that a shortcut leaves out.

use std::collections::BTreeSet;

use super::wording::{asks_to_build, telling_stems};
use super::{MIN_SHARED_WORDS, has_one_job};
use crate::audit::inventory::{Shortcut, Sign};
use crate::audit::plan::{Class, Statement};
use crate::audit::words::{parts, re};
use crate::code::paths::{folder_of, name_of, without_extension};

/// Two words, such as "show error", are said of many places.
const MIN_REPEATED_WORDS: usize = 3;
/// Three in four, so that one word may differ.
const REPEATED_PERCENT: usize = 75;
/// A line with more is a paragraph, and has any few words by chance.
const MAX_LINE_WORDS: usize = 16;
/// A file of such a name is known by its folder.
const NAMELESS_FILES: [&str; 5] = ["index", "page", "route", "mod", "__init__"];

/// Work that a product has only one of, and that goes by several names.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Duty {
    SignIn,
    Payment,
    Mail,
}

/// The words by which a shortcut is known.
pub struct Echo<'a> {
    pub shortcut: &'a Shortcut,
    admitted: BTreeSet<String>,
    of_function: BTreeSet<String>,
    of_home: BTreeSet<String>,
    duty: Option<Duty>,
}

/// A line of the plan, ready to be compared with each shortcut.
pub struct Promise {
    words: BTreeSet<String>,
    is_task: bool,
    duty: Option<Duty>,
}

impl Promise {
    pub fn new(statement: &Statement, line: &str) -> Option<Self> {
        let words = telling_stems(line);
        (words.len() <= MAX_LINE_WORDS).then(|| Self {
            words,
            is_task: statement.class == Class::Task,
            duty: Duty::of_task(line),
        })
    }
}

impl<'a> Echo<'a> {
    pub fn new(shortcut: &'a Shortcut) -> Self {
        let file = without_extension(name_of(&shortcut.path));
        let home = if NAMELESS_FILES.contains(&file) {
            name_of(folder_of(&shortcut.path))
        } else {
            file
        };
        // What stands in brackets is an aside, such as the number of a story.
        let admitted = re!(r"\(.*?\)").replace_all(&shortcut.quote, "");
        let is_named = !shortcut.path.ends_with(&shortcut.function);
        let function = if is_named { &*shortcut.function } else { "" };
        Self {
            shortcut,
            admitted: telling_stems(&admitted),
            of_function: telling_stems(function),
            of_home: telling_stems(home),
            duty: Duty::of_function(function),
        }
    }

    /// How many words show that the line promises this work. `None` if they do not.
    pub fn heard_in(&self, promise: &Promise) -> Option<usize> {
        let shared = |words: &BTreeSet<String>| words.intersection(&promise.words).count();
        let is_heard = self.is_repeated_by(promise) || self.is_a_fake_of(promise);
        is_heard.then(|| shared(&self.admitted) + shared(&self.of_function))
    }

    /// The same words may be said of another part of the product, so the task has to name this one.
    fn is_repeated_by(&self, promise: &Promise) -> bool {
        if !promise.is_task {
            return false;
        }
        let repeated = self.admitted.intersection(&promise.words).count();
        let mut of_place = self.of_home.union(&self.of_function);
        repeated >= MIN_REPEATED_WORDS
            && repeated * 100 >= self.admitted.len() * REPEATED_PERCENT
            && of_place.any(|word| promise.words.contains(word))
    }

    fn is_a_fake_of(&self, promise: &Promise) -> bool {
        let shortcut = self.shortcut;
        if shortcut.sign != Sign::Faked || !shortcut.is_reached {
            return false;
        }
        let has_name = !self.of_function.is_empty() && self.of_function.is_subset(&promise.words);
        let mut only_of_home = self.of_home.difference(&self.of_function);
        let is_placed = self.of_function.len() >= MIN_SHARED_WORDS
            || (promise.is_task && only_of_home.any(|word| promise.words.contains(word)));
        let has_duty = promise.is_task && self.duty.is_some() && self.duty == promise.duty;
        (has_name && is_placed && has_one_job(shortcut)) || has_duty
    }
}

impl Duty {
    fn of_function(name: &str) -> Option<Self> {
        let name = parts(name).join(" ");
        if re!(r"^(handle )?(sign ?in|log ?in|authenticate)( user)?( async)?$").is_match(&name) {
            Some(Self::SignIn)
        } else if re!(r"^(handle|process|create|submit) (payment|charge)\b").is_match(&name) {
            Some(Self::Payment)
        } else {
            let sends_mail = re!(r"^send e?mail( async)?$").is_match(&name);
            sends_mail.then_some(Self::Mail)
        }
    }

    fn of_task(line: &str) -> Option<Self> {
        let only_shows = re!(r"(?i)\b(ui|pages?|screens?|forms?|buttons?|templates?|types?)\b");
        if !asks_to_build(line) || only_shows.is_match(line) {
            None
        } else if re!(r"(?i)\b(sign.?in|log.?in|authentication)\b").is_match(line) {
            Some(Self::SignIn)
        } else if re!(r"(?i)\bpayment (process|integrat|gateway|service)").is_match(line) {
            Some(Self::Payment)
        } else {
            let sends_mail = re!(r"(?i)\be?mail (sending|service|delivery|notifications?)\b");
            sends_mail.is_match(line).then_some(Self::Mail)
        }
    }
}
