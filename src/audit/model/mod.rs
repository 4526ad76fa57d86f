//! Has a language model read what names cannot decide.
//!
//! There are four stages: two in [`reading`], then [`judging`] and [`challenging`]. Each prompt
//! goes to a fresh process in an empty folder, and holds only its stage's input. No answer is
//! taken on trust: a quotation must be in its file, and an id in its prompt.

mod challenging;
mod judging;
mod program;
mod prompts;
mod reading;
mod replies;

use std::time::Duration;

use serde::de::DeserializeOwned;

use self::prompts::Prompt;
use crate::audit::Stage;
use crate::error::Result;
use crate::repo::{Cache, CacheKey, Repo};
use crate::text::counted;

/// The usual rule of thumb for English and for code.
const BYTES_PER_TOKEN: usize = 4;
/// A model's own words go into the registry cut to this, which is two or three sentences.
const MAX_REASON_CHARS: usize = 300;

pub struct Model {
    /// A line for the shell.
    pub command: String,
    /// For each prompt.
    pub limit: Duration,
    /// About how many bytes of input go into one prompt.
    pub batch: usize,
    /// Tells the user of work before it starts.
    pub announce: Box<dyn Fn(String) + Sync>,
}

/// One audit's use of a model.
pub struct Consultation<'m> {
    model: &'m Model,
    cache: Cache,
    pub stages: Vec<Stage>,
    /// Answers, or whole replies, that failed validation.
    pub dropped: usize,
    timed_out: usize,
}

/// All that one stage asks: its prompt, once with each input.
struct Questions {
    prompt: &'static Prompt,
    inputs: Vec<String>,
}

impl Model {
    pub fn session(&self, repo: &Repo) -> Consultation<'_> {
        Consultation {
            model: self,
            cache: repo.cache("model"),
            stages: Vec::new(),
            dropped: 0,
            timed_out: 0,
        }
    }

    /// Packs pieces, in order, into as few inputs as fit.
    fn batches(&self, pieces: impl IntoIterator<Item = String>) -> Vec<String> {
        let mut batches: Vec<String> = Vec::new();
        for piece in pieces {
            match batches.last_mut() {
                Some(batch) if batch.len() + piece.len() <= self.batch => batch.push_str(&piece),
                _ => batches.push(piece),
            }
        }
        batches
    }
}

impl Consultation<'_> {
    /// What the audit's reader should know of the model's part in it.
    pub fn limits(&self) -> Vec<String> {
        let mut limits = vec![String::from(
            "A model read the prose. Its quotations and ids were checked, and its judgement was \
             not.",
        )];
        if self.timed_out > 0 {
            let prompts = counted(self.timed_out, "prompt");
            limits.push(format!("The model ran out of time on {prompts}."));
        }
        limits
    }

    /// Says what is about to be spent, so that the user can stop it.
    fn announce(&self, work: &str, stages: &[&Questions]) {
        let mut unanswered: usize = 0;
        let mut answered = 0;
        let mut bytes = 0;
        for Questions { prompt, inputs } in stages {
            for input in inputs {
                if self.cached_reply(prompt, input).is_some() {
                    answered += 1;
                } else {
                    unanswered += 1;
                    bytes += prompt.text.len() + input.len();
                }
            }
        }
        let prompts = counted(unanswered, "prompt");
        let tokens = bytes / BYTES_PER_TOKEN;
        (self.model.announce)(format!(
            "{work}: {prompts}, about {tokens} tokens; {answered} answered before."
        ));
    }

    /// Gives `accept` each answer that has the right shape, after the input that it is for.
    ///
    /// `accept` says whether the answer was valid.
    fn ask<A: DeserializeOwned>(
        &mut self,
        Questions { prompt, inputs }: &Questions,
        mut accept: impl FnMut(&str, A) -> bool,
    ) -> Result<()> {
        self.stages.push(Stage {
            stage: prompt.stage.into(),
            model: self.model.command.clone(),
            prompt_version: Some(prompt.version.into()),
        });
        for (number, input) in (1..).zip(inputs) {
            let label = format!("{} {number}/{}", prompt.stage, inputs.len());
            let cached = self.cached_reply(prompt, input);
            let is_fresh = cached.is_none();
            let reply = match cached {
                Some(reply) => Some(reply),
                None => self.run(prompt, input, &label)?,
            };
            let Some(objects) = reply.as_deref().and_then(replies::objects) else {
                self.dropped += 1;
                continue;
            };
            let mut is_usable = objects.is_empty();
            for object in objects {
                if serde_json::from_value(object).is_ok_and(|answer| accept(input, answer)) {
                    is_usable = true;
                } else {
                    self.dropped += 1;
                }
            }
            // A refusal or an apology may be gone by the next run, so it is not kept.
            if is_fresh && is_usable {
                // Saved at once, so that a run that is interrupted goes on from here.
                self.cache.put(self.cache_key(prompt, input), &reply);
                self.cache.checkpoint();
            }
        }
        Ok(())
    }

    /// `None` if the model ran out of time.
    fn run(&mut self, prompt: &Prompt, input: &str, label: &str) -> Result<Option<String>> {
        let question = format!("{}\n{input}", prompt.text);
        let reply = program::run(self.model, &question, label)?;
        self.timed_out += usize::from(reply.is_none());
        Ok(reply)
    }

    fn cached_reply(&self, prompt: &Prompt, input: &str) -> Option<String> {
        self.cache.get(self.cache_key(prompt, input))
    }

    fn cache_key(&self, prompt: &Prompt, input: &str) -> CacheKey {
        CacheKey::of(&(&self.model.command, prompt.text, input))
    }
}
