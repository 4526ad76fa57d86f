//! Has a language model read what names cannot decide.
//!
//! Each prompt goes to a fresh process in an empty folder, and holds only its stage's input. A prompt that has been
//! released never changes: a new wording is a new file with the next number.

mod judging;
mod reading;

use std::time::Duration;

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::Stage;
use crate::error::{Code, Result};
use crate::process::{Ending, command, supervise};
use crate::repo::{Cache, CacheKey, Repo};
use crate::text::{clipped, counted};

pub struct Model {
    /// A line for the shell.
    pub command: String,
    pub limit: Duration,
    /// About how many bytes of input go into one prompt.
    pub batch: usize,
    /// Tells the user of work before it starts.
    pub announce: Box<dyn Fn(String) + Sync>,
}

struct Prompt {
    stage: &'static str,
    version: &'static str,
    text: &'static str,
}

macro_rules! prompt {
    ($stage:literal, $version:literal) => {
        Prompt {
            stage: $stage,
            version: $version,
            text: include_str!(concat!("prompts/", $version, ".txt")),
        }
    };
}

const PLAN: Prompt = prompt!("plan-reader", "plan-1");
const BUILD: Prompt = prompt!("build-reader", "build-1");
const JUDGE: Prompt = prompt!("judge", "judge-1");
const CHALLENGE: Prompt = prompt!("challenger", "challenge-1");

pub struct Session<'m> {
    model: &'m Model,
    cache: Cache,
    pub stages: Vec<Stage>,
    /// Answers, or whole replies, that failed validation.
    pub dropped: usize,
    timed_out: usize,
}

impl Model {
    pub fn session(&self, repo: &Repo) -> Session<'_> {
        Session {
            model: self,
            cache: repo.cache("model"),
            stages: Vec::new(),
            dropped: 0,
            timed_out: 0,
        }
    }
}

/// The JSON objects in a reply, whatever stands around them and even if it was cut short. `None` if it has no JSON.
fn objects(reply: &str) -> Option<Vec<Value>> {
    let mut rest = reply.rsplit("</think>").next().unwrap_or(reply);
    let (mut found, is_empty_list) = (Vec::new(), super::words::re!(r"\[\s*\]").is_match(rest));
    while let Some(start) = rest.find('{').filter(|_| found.len() < 10_000) {
        let mut stream = serde_json::Deserializer::from_str(&rest[start..]).into_iter::<Value>();
        let value = stream.next().and_then(|value| value.ok());
        // Some models wrap the list in an object.
        let is_wrapper = value
            .as_ref()
            .and_then(Value::as_object)
            .is_some_and(|object| object.values().any(|inner| inner[0].is_object()));
        let value = value.filter(|_| !is_wrapper);
        rest = &rest[start
            + if value.is_some() {
                stream.byte_offset()
            } else {
                1
            }..];
        found.extend(value);
    }
    (!found.is_empty() || is_empty_list).then_some(found)
}

impl Session<'_> {
    pub fn limits(&self) -> Vec<String> {
        let general =
            "A model read the prose. Its quotations and ids were checked, and its judgement was not.".to_owned();
        std::iter::once(general)
            .chain((self.timed_out > 0).then(|| {
                format!(
                    "The model ran out of time on {}.",
                    counted(self.timed_out, "prompt")
                )
            }))
            .collect()
    }

    /// Packs pieces into as few inputs as fit.
    fn batches(&self, pieces: impl IntoIterator<Item = String>) -> Vec<String> {
        let mut batches: Vec<String> = Vec::new();
        for piece in pieces {
            match batches.last_mut() {
                Some(batch) if batch.len() + piece.len() <= self.model.batch => {
                    batch.push_str(&piece)
                }
                _ => batches.push(piece),
            }
        }
        batches
    }

    fn key(&self, prompt: &Prompt, input: &str) -> CacheKey {
        CacheKey::of(&(&self.model.command, prompt.text, input))
    }

    fn estimate(&self, work: &str, stages: &[(&Prompt, &[String])]) {
        let all = || {
            stages
                .iter()
                .flat_map(|(prompt, inputs)| inputs.iter().map(move |input| (prompt, input)))
        };
        let sizes: Vec<usize> = all()
            .filter(|(prompt, input)| self.cache.get::<String>(self.key(prompt, input)).is_none())
            .map(|(prompt, input)| prompt.text.len() + input.len())
            .collect();
        let (prompts, tokens) = (
            counted(sizes.len(), "prompt"),
            sizes.iter().sum::<usize>() / 4,
        );
        (self.model.announce)(format!(
            "{work}: {prompts}, about {tokens} tokens; {} answered before.",
            all().count() - sizes.len()
        ));
    }

    /// The answers that have the right shape, each with the input that it is for.
    fn ask<'i, A: DeserializeOwned>(
        &mut self,
        prompt: &Prompt,
        inputs: &'i [String],
    ) -> Result<Vec<(&'i str, A)>> {
        self.stages.push(Stage {
            stage: prompt.stage.into(),
            model: self.model.command.clone(),
            prompt_version: Some(prompt.version.into()),
        });
        let mut answers = Vec::new();
        for (number, input) in (1..).zip(inputs) {
            let reply = match self.cache.get(self.key(prompt, input)) {
                Some(reply) => Some(reply),
                None => self.call(
                    prompt,
                    input,
                    &format!("{} {number}/{}", prompt.stage, inputs.len()),
                )?,
            };
            let found = reply.as_deref().and_then(objects);
            self.dropped += usize::from(found.is_none());
            for object in found.unwrap_or_default() {
                match serde_json::from_value(object) {
                    Ok(answer) => answers.push((input.as_str(), answer)),
                    Err(_) => self.dropped += 1,
                }
            }
        }
        Ok(answers)
    }

    /// `None` if it ran out of time.
    fn call(&mut self, prompt: &Prompt, input: &str, label: &str) -> Result<Option<String>> {
        // An agent that started in the repository could read what its stage must not see.
        let empty = tempfile::tempdir().map_err(|cause| {
            crate::error::Error::io("create a folder in", &std::env::temp_dir(), &cause)
        })?;
        let [shell, flag] = if cfg!(windows) {
            ["cmd", "/C"]
        } else {
            ["sh", "-c"]
        };
        let mut process = command(shell);
        process
            .arg(flag)
            .arg(with_absolute_paths(&self.model.command))
            .current_dir(&empty)
            .env_remove("OLDPWD")
            .env("PWD", empty.path());
        let finished = supervise(
            process,
            Some(&format!("{}\n{input}", prompt.text)),
            self.model.limit,
            label,
        )?;
        let why = match finished.ending {
            Ending::Exited(Some(0)) => {
                let reply = clipped(&finished.output, 200_000).into_owned();
                // Saved at once, so that a run that is interrupted goes on from here.
                self.cache.put(self.key(prompt, input), &reply);
                self.cache.save();
                return Ok(Some(reply));
            }
            Ending::TimedOut => {
                self.timed_out += 1;
                return Ok(None);
            }
            Ending::Exited(code) => format!(
                "it exited with {}: {}",
                code.unwrap_or(-1),
                clipped(
                    finished.errors.trim().lines().last().unwrap_or_default(),
                    300
                )
            ),
            Ending::NotStarted(why) => why,
        };
        Err(Code::NothingRan.error(
            format!("the model command failed at {label}: {why}"),
            "It has to read a prompt on stdin and print the reply. Answers so far are kept for the next run.",
        ))
    }
}

/// The command runs elsewhere, so files that it names are spelled out in full.
fn with_absolute_paths(line: &str) -> String {
    let absolute = |(index, word): (usize, &str)| {
        let path = std::path::Path::new(word);
        let is_file = path.is_relative() && path.is_file() && (index > 0 || word.contains('/'));
        is_file
            .then(|| std::path::absolute(path).ok())
            .flatten()
            .map_or(word.to_owned(), |path| {
                crate::text::shell_word(&path.to_string_lossy()).into_owned()
            })
    };
    crate::text::joined(line.split(' ').enumerate().map(absolute), " ")
}

#[test]
fn replies_are_read_through_fences_chatter_wrappers_and_cuts() {
    let one = Some(vec![serde_json::json!({"a": 1})]);
    for reply in [
        "Sure {here}:\n```json\n[{\"a\": 1}]\n```",
        "{\"items\": [{\"a\": 1}]}",
        "<think>{\"b\": 2}</think>[{\"a\": 1}, {\"a\":",
    ] {
        assert_eq!(objects(reply), one, "{reply}");
    }
    assert_eq!(
        (objects("[ ]"), objects("No idea.")),
        (Some(Vec::new()), None)
    );
}
