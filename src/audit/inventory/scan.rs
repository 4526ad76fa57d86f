//! What going through one file's text shows. No other file bears on it, so it is cached by blob.

use rayon::iter::{IntoParallelRefIterator, ParallelIterator};
use serde::{Deserialize, Serialize};

use super::shortcuts::{self, Note};
use super::values::{self, GivenValue};
use super::{file, references, traces};
use crate::audit::SteeringText;
use crate::code::{CodeFile, Codebase};
use crate::repo::{CacheKey, Repo};

#[derive(Serialize, Deserialize)]
pub struct Scan {
    /// Each identifier anywhere in its text, with spaces between them. That shows a mention in any
    /// language.
    pub words: String,
    /// Outside its tests, each word in quotes, such as a flag's name.
    pub quoted_words: Vec<String>,
    pub values: Vec<GivenValue>,
    /// Only in the product's source.
    pub admissions: Vec<Note>,
    /// A bundler or a generator wrote it.
    pub is_output: bool,
    pub steering_text: Option<SteeringText>,
}

impl Scan {
    /// One for each of the code's files.
    pub fn of_all(repo: &Repo, code: &Codebase) -> Vec<Self> {
        let cache = repo.cache("scans");
        let of_file = |file: &CodeFile| {
            let key = CacheKey::of(&(&file.path, file.blob));
            cache.get_or_put(key, || Self::of(file))
        };
        code.files.par_iter().map(of_file).collect()
    }

    pub fn of(file: &CodeFile) -> Self {
        Self {
            words: traces::words(&file.text).join(" "),
            quoted_words: file::quoted_outside_tests(file),
            values: values::in_file(file),
            admissions: shortcuts::admissions(file),
            is_output: references::is_output(file),
            steering_text: SteeringText::scan(&file.path, &file.text),
        }
    }
}
