//! Executes the commands whose output documents show, and compares.

use std::collections::HashMap;
use std::time::Duration;

use serde::Serialize;

use super::links::{LinkResult, Unproven};
use super::suites::Site;
use super::{RunOptions, Tested};
use crate::anchor::{DiffLine, LastRun, OUTPUT_OF, OutputOf, Shown};
use crate::catalog::{Anchor, Catalog, ClaimId, EvidenceId, Label, NewEvidence, Place, Stamp};
use crate::error::Result;
use crate::ops::Workspace;
use crate::ops::recheck::{Survey, every_anchor};
use crate::process::{self, Ending, Finished};
use crate::repo::Snapshot;
use crate::suite::TestResult;

/// What a shell exits with when it cannot find or start a program.
const NOT_STARTED: [i32; 2] = [126, 127];

#[derive(Serialize)]
pub struct OutputRun {
    pub claim: ClaimId,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    pub command: String,
    /// Where the output is shown. Null if the block is gone.
    pub place: Option<Place>,
    /// Null if the command was not executed, or gave no answer.
    pub matched: Option<bool>,
    pub exit: Option<i32>,
    /// From the block to what was printed.
    pub diff: Vec<DiffLine>,
    /// Why it gave no answer.
    pub problem: Option<String>,
    #[serde(skip)]
    link: EvidenceId,
    #[serde(skip)]
    output: OutputOf,
    #[serde(skip)]
    shown: Option<Shown>,
}

/// Each block as the snapshot has it, with nothing executed yet.
pub(super) fn find(ws: &Workspace, catalog: &Catalog, snapshot: Snapshot) -> Vec<OutputRun> {
    let anchors = every_anchor(catalog).filter(|anchored| anchored.ext.has(OUTPUT_OF));
    let survey = Survey::at(ws, &ws.anchor_cache(), catalog, anchors.collect(), snapshot);
    let is_gone = |folder: &str| folder != "." && ws.repo.entry(snapshot, folder) == Ok(None);
    let mut runs = Vec::new();
    for (anchored, item) in survey.anchors.iter().zip(&survey.items) {
        let (Some(output), Some(link)) = (anchored.ext.get(OUTPUT_OF), anchored.evidence) else {
            continue;
        };
        let (place, shown) = output.block(&ws.repo, snapshot, anchored, item).unzip();
        let problem = match &shown {
            None => Some("the block that showed its output cannot be found"),
            Some(shown) if shown.is_only_wildcards() => Some("its block shows nothing but ..."),
            Some(_) if is_gone(&output.folder) => Some("the folder that it starts in is gone"),
            Some(_) => None,
        };
        runs.push(OutputRun {
            claim: anchored.claim,
            key: anchored.owner.key(),
            command: output.command.clone(),
            place,
            matched: None,
            exit: None,
            diff: Vec::new(),
            problem: problem.map(String::from),
            link,
            output,
            shown,
        });
    }
    runs
}

/// A command that several blocks show is executed once.
pub(super) fn execute(site: &Site, runs: &mut [OutputRun], options: &RunOptions) -> Result<()> {
    let mut finished: HashMap<(String, String), Finished> = HashMap::new();
    for run in runs.iter_mut().filter(|run| run.problem.is_none()) {
        let key = (run.command.clone(), run.output.folder.clone());
        if !finished.contains_key(&key) {
            if let Some(announce) = &options.announce {
                announce(&run.command);
            }
            finished.insert(key.clone(), start(site, &run.output, options.limit)?);
        }
        run.compare(&finished[&key]);
    }
    Ok(())
}

fn start(site: &Site, output: &OutputOf, limit: Duration) -> Result<Finished> {
    let mut shell = process::shell(&output.command);
    shell.current_dir(site.root.join(&output.folder));
    shell.envs(site.variables().iter().cloned());
    // Programs wrap their help to this, and a document shows one width.
    shell.env_remove("COLUMNS");
    process::supervise(shell, "", limit, "the command")
}

impl OutputRun {
    pub fn label(&self) -> Label {
        Label::new(self.claim, self.key.as_deref())
    }

    fn compare(&mut self, finished: &Finished) {
        let Finished { output, errors, .. } = finished;
        // A pipeline exits as its last command does, so there only the shell's complaint tells.
        let is_not_found = |line: &str| line.starts_with("sh: ") && line.ends_with("not found");
        let lacks_a_program = errors.lines().any(is_not_found);
        self.problem = match &finished.ending {
            Ending::Exited(Some(status)) if NOT_STARTED.contains(status) || lacks_a_program => {
                let why = errors.lines().last();
                Some(why.unwrap_or("its program cannot be started").to_owned())
            }
            Ending::Exited(Some(status)) => {
                self.exit = Some(*status);
                None
            }
            Ending::Exited(None) => Some("a signal ended it".to_owned()),
            Ending::TimedOut => Some("it reached the time limit".to_owned()),
            Ending::Overflowed(overflow) => Some(overflow.to_string()),
            Ending::NotStarted(why) => Some(why.clone()),
        };
        let (Some(shown), None) = (&self.shown, &self.problem) else {
            return;
        };
        // A build tool chatters on stderr, where an example of an error has all that it shows.
        let with_errors = shown.differences(&format!("{output}{errors}"));
        let without = shown.differences(output);
        let has_only_errors =
            output.trim().is_empty() && (self.exit != Some(0) || !without.is_empty());
        self.diff = if self.output.asks_for_help() && shown.has_the_words_of(output) {
            Vec::new()
        } else if with_errors.is_empty() || has_only_errors {
            with_errors
        } else {
            without
        };
        self.matched = Some(self.diff.is_empty());
    }

    /// It is recorded as a linked test's result is.
    pub(super) fn as_link(&self, tested: &Tested) -> LinkResult {
        let result = self.matched.map(|matched| match matched {
            true => TestResult::Passed,
            false => TestResult::Failed,
        });
        let reason = match result {
            None => Some(Unproven::NoOutput),
            Some(_) if !tested.is_at_hand() => Some(Unproven::OtherCode),
            Some(_) => None,
        };
        let tokens = self.shown.as_ref().map(Shown::digest).unwrap_or_default();
        LinkResult::of_output(self.label(), &self.output.name, tokens, result, reason)
    }

    pub(super) fn note(&self, ws: &Workspace, tested: &Tested) {
        if let (Some(matched), Some(shown)) = (self.matched, &self.shown) {
            let run = LastRun {
                at: Stamp::now(),
                commit: tested.commit.to_string(),
                matched,
            };
            self.output.note_run(&ws.repo, &shown.digest(), &run);
        }
    }

    /// A block that was edited and is true needs nobody's look, so it is pinned as it is now.
    pub(super) fn pin_again(&self, ws: &Workspace, catalog: &mut Catalog) -> Result<()> {
        let (Some(true), Some(place), Some(shown)) = (self.matched, &self.place, &self.shown)
        else {
            return Ok(());
        };
        if shown.digest() == self.output.shown {
            return Ok(());
        }
        let OutputOf {
            command,
            folder,
            name,
            ..
        } = &self.output;
        let pinned = ws.pinner()?.output(place, command, folder, Some(name));
        // The working tree may have another block there than the one that was compared.
        let Some(pinned) = pinned.ok().filter(|pinned| {
            let now = pinned.ext.get(OUTPUT_OF);
            now.is_some_and(|now| now.shown == shown.digest())
        }) else {
            return Ok(());
        };
        let (_, old) = catalog.evidence(self.link)?;
        let new = NewEvidence {
            kind: old.kind,
            locator: pinned.anchor.place().to_string(),
            summary: old.summary.clone(),
            stance: old.stance,
            anchor: Some(Anchor::File(pinned.anchor)),
            ext: pinned.ext,
            supersedes: Some(old.id),
        };
        catalog.attach(self.claim, new).map(drop)
    }
}
