//! Runs the user's model command on one prompt.

use std::path::{Path, absolute};

use super::{MAX_REASON_CHARS, Model};
use crate::error::{Code, Error, Result};
use crate::process::{Ending, shell, supervise};
use crate::text::{clipped, shell_word};

/// Replies are cached. This is far more than the answers to one prompt take.
const MAX_REPLY_CHARS: usize = 200_000;

/// Returns what it printed, or `None` if it ran out of time. `label` says which prompt this is.
pub fn run(model: &Model, prompt: &str, label: &str) -> Result<Option<String>> {
    // An agent that started in the repository could read what its stage must not see.
    let empty = tempfile::tempdir()
        .map_err(|cause| Error::io("create a folder in", &std::env::temp_dir(), &cause))?;
    let mut process = shell(&with_absolute_paths(&model.command));
    process
        .current_dir(&empty)
        .env_remove("OLDPWD")
        .env("PWD", empty.path());
    let finished = supervise(process, prompt, model.limit, label)?;
    match finished.ending {
        Ending::Exited(Some(0)) => Ok(Some(clipped(&finished.output, MAX_REPLY_CHARS).into())),
        Ending::TimedOut => Ok(None),
        Ending::Exited(code) => {
            let mut why = match code {
                Some(code) => format!("it exited with {code}"),
                None => "a signal ended it".into(),
            };
            if let Some(complaint) = finished.errors.trim().lines().last() {
                why += &format!(": {}", clipped(complaint, MAX_REASON_CHARS));
            }
            Err(failure(label, &why))
        }
        Ending::Overflowed(overflow) => Err(failure(label, &overflow.to_string())),
        Ending::NotStarted(why) => Err(failure(label, &why)),
    }
}

fn failure(label: &str, why: &str) -> Error {
    Code::NothingRan.error(
        format!("the model command failed at {label}: {why}"),
        "It has to read a prompt on stdin and print the reply. Answers so far are kept for the \
         next run.",
    )
}

/// The command runs elsewhere, so the files that it names are spelled out in full.
///
/// Everything else stays as it was typed, since quoting it again would disarm pipes and variables.
fn with_absolute_paths(line: &str) -> String {
    let mut words = Vec::new();
    for word in typed_words(line) {
        // The shell looks for a bare program on the PATH, even if a file here has its name.
        let is_on_path = words.is_empty() && !word.contains('/');
        match absolute_file(word) {
            Some(file) if !is_on_path => words.push(shell_word(&file).into_owned()),
            _ => words.push(word.to_owned()),
        }
    }
    words.join(" ")
}

/// Splits at each space that is neither quoted nor escaped. The words keep their quotes.
fn typed_words(line: &str) -> Vec<&str> {
    let mut words = Vec::new();
    let mut start = 0;
    for (space, _) in line.match_indices(' ') {
        if shlex::split(&line[start..space]).is_some() {
            words.push(&line[start..space]);
            start = space + 1;
        }
    }
    words.push(&line[start..]);
    words
}

/// `None` unless the word is the relative path of a file.
fn absolute_file(typed: &str) -> Option<String> {
    let [word] = <[String; 1]>::try_from(shlex::split(typed)?).ok()?;
    let path = Path::new(&word);
    if !path.is_relative() || !path.is_file() {
        return None;
    }
    Some(absolute(path).ok()?.to_string_lossy().into_owned())
}
