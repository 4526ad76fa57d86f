//! An anchor on a block in a document, which has to show what a command prints.
//!
//! Nothing here executes the command. A recheck follows the block, and goes by the last run.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::anchor::anchored::Anchored;
use crate::anchor::example::{Document, Shown};
use crate::anchor::explain::read_file;
use crate::anchor::fingerprint::FINGERPRINT;
use crate::anchor::item::{Found, Item, Status};
use crate::anchor::pin::{Pinned, Pinner};
use crate::anchor::reason::Reason;
use crate::anchor::recheck::RecheckContext;
use crate::anchor::text::{BLANK, Text, digest};
use crate::catalog::{Evidence, FileAnchor, Key, Lines, Place, RESULT, Stamp, Stance, TEST};
use crate::error::{Code, Result};
use crate::repo::{Cache, CacheKey, Form, Repo, Snapshot};
use crate::text::decode;

/// On a file anchor: the command that prints what its lines show.
pub const OUTPUT_OF: Key<OutputOf> = Key::new("output_of");
const NEEDS_OUTPUT_OF: &str = "output-of";

#[derive(Clone, Serialize, Deserialize)]
pub struct OutputOf {
    /// For a shell.
    pub command: String,
    /// Where it is started, from the root.
    pub folder: String,
    /// What its results call it. It stays the same when the block is pinned again.
    pub name: String,
    /// The SHA-256 of what the block showed, which a result has as its `tokens`.
    pub shown: String,
    /// Whether the block begins, and ends, where its example does. Lines added there belong to it.
    pub reaches: [bool; 2],
}

/// What is known of a command without executing it.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct OutputState {
    pub command: String,
    /// Null if it has not been run since the block got its text.
    pub last_run: Option<LastRun>,
    /// The digest of what the block shows now.
    #[serde(skip)]
    pub shown: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct LastRun {
    pub at: Stamp,
    pub commit: String,
    pub matched: bool,
}

impl Shown {
    pub fn digest(&self) -> String {
        digest(self.output().iter().map(String::as_bytes)).0
    }
}

impl OutputOf {
    /// The catalog gets only the runs that are news, so each clone notes its latest for itself.
    pub fn note_run(&self, repo: &Repo, shown: &str, run: &LastRun) {
        noted_runs(repo).put(self.cache_key(shown), run);
    }

    /// Help is wrapped to fit a terminal, and the one that a block was copied from is not known.
    pub fn asks_for_help(&self) -> bool {
        let mut words = self.command.split_whitespace();
        words.any(|word| ["-h", "--help", "-help", "help"].contains(&word))
    }

    fn cache_key(&self, shown: &str) -> CacheKey {
        CacheKey::of(&(&self.name, &self.folder, shown))
    }

    /// Of the block with this digest.
    fn last_run(&self, repo: &Repo, anchored: &Anchored, shown: &str) -> Option<LastRun> {
        let mut results = anchored.owner.standing_evidence().filter_map(|item| {
            let result = item.ext.get(RESULT)?;
            (result.test == self.name && result.tokens == shown).then_some((item, result))
        });
        let (item, result) = results.next()?;
        let recorded = LastRun {
            at: item.recorded_at,
            commit: result.commit,
            matched: item.stance == Stance::Supports,
        };
        let repeats_it = |it: &LastRun| it.at > recorded.at && it.matched == recorded.matched;
        let noted = noted_runs(repo)
            .get(self.cache_key(shown))
            .filter(repeats_it);
        Some(noted.unwrap_or(recorded))
    }

    /// The block in a snapshot, given where its pinned lines were found.
    pub fn block(
        &self,
        repo: &Repo,
        snapshot: Snapshot,
        anchored: &Anchored,
        item: &Item,
    ) -> Option<(Place, Shown)> {
        let Found::File { pinned, .. } = &item.found else {
            return None;
        };
        let mut place = item
            .place()
            .filter(|it| it.lines.is_some() == pinned.lines.is_some())?;
        let (_, data) = read_file(repo, snapshot, &place.path, Form::Content)?;
        let text = decode(&data);
        let document = Document::new(&text);
        if self.reaches.contains(&true) {
            let lines = place.lines?;
            place.lines = Some(stretched(lines, document.example_at(lines)?, self.reaches));
        }
        let shown = document.shown(place.lines);
        let is_ours =
            shown.digest() == self.shown || is_where_it_was(anchored, &data, place.lines)?;
        is_ours.then_some((place, shown))
    }

    /// Turns what became of the block's lines into what is known of the output.
    pub fn conclude(&self, context: &RecheckContext, anchored: &Anchored, item: &mut Item) {
        let (place, shown) = self
            .block(context.repo, context.target, anchored, item)
            .unzip();
        let shown = shown.map(|shown| shown.digest());
        let last_run = shown
            .as_ref()
            .and_then(|it| self.last_run(context.repo, anchored, it));
        let reason = match (&shown, &last_run) {
            (None, _) => Some(Reason::BlockGone),
            (_, Some(run)) if !run.matched => Some(Reason::PrintsOtherwise),
            (Some(shown), None) if *shown != self.shown => Some(Reason::BlockEdited),
            // What surrounds a block has no bearing on whether it is true.
            _ => None,
        };
        let Found::File { lines, output, .. } = &mut item.found else {
            return;
        };
        *output = Some(Box::new(OutputState {
            command: self.command.clone(),
            last_run,
            shown,
        }));
        let is_found = item.status.holds() || item.status == Status::Changed;
        if !is_found {
            return;
        }
        *lines = place.and_then(|place| place.lines);
        item.reason = reason;
        item.status = match &item.reason {
            Some(reason) => reason.status(),
            None if item.status == Status::Current => Status::Current,
            None => Status::Moved,
        };
    }
}

/// What the results of a linked test or of a block call it.
pub fn link_name(link: &Evidence) -> Option<String> {
    let of_block = || Some(link.ext.get(OUTPUT_OF)?.name);
    link.ext.get(TEST).or_else(of_block)
}

/// Whether an edited block has its longest line or a neighbour, and so is not just the next block.
fn is_where_it_was(anchored: &Anchored, data: &[u8], lines: Option<Lines>) -> Option<bool> {
    let (Some(span), Some(lines)) = (anchored.ext.get(FINGERPRINT)?.span, lines) else {
        return Some(true);
    };
    let text = Text::new(data).ok()?;
    let range = lines.within(text.len())?;
    let neighbours = span.around.resemblance(&text, range.clone());
    let has_one_below = neighbours.below > 0 && span.around.below[0] != BLANK;
    Some(neighbours.above > 0 || has_one_below || text.sums[range].contains(&span.key_sum))
}

fn stretched(lines: Lines, example: Lines, [to_start, to_end]: [bool; 2]) -> Lines {
    Lines {
        start: if to_start { example.start } else { lines.start },
        end: if to_end { example.end } else { lines.end },
    }
}

fn noted_runs(repo: &Repo) -> Cache {
    repo.cache("outputs")
}

impl Pinner<'_> {
    /// The example that a section shows of a command.
    pub fn example_in(&self, section: &Place, command: &str) -> Result<Place> {
        let (_, data) = self.read(&section.path)?;
        let text = decode(&data);
        let document = Document::new(&text);
        let mut examples: Vec<Lines> = document
            .fenced_examples()
            .into_iter()
            .map(Lines::of)
            .collect();
        examples.retain(|&example| section.lines.is_none_or(|lines| lines.overlaps(example)));
        if examples.len() > 1 {
            examples.retain(|&it| document.shown(Some(it)).command() == Some(command));
        }
        let [only] = examples[..] else {
            return Err(Code::BadInput.error(
                format!("{section} does not have exactly one fenced block of that command"),
                "Name the block's lines, as in README.md:30-42",
            ));
        };
        Ok(Place {
            path: section.path.clone(),
            lines: Some(only),
        })
    }

    /// `name` is that of the anchor which this one replaces.
    pub fn output(
        &self,
        place: &Place,
        command: &str,
        folder: &str,
        name: Option<&str>,
    ) -> Result<Pinned<FileAnchor>> {
        let (_, data) = self.read(&place.path)?;
        let text = decode(&data);
        let document = Document::new(&text);
        let shown = document.shown(place.lines);
        if shown.is_only_wildcards() {
            return Err(Code::BadInput.error(
                format!("{place} shows nothing but ..., which any output would fit"),
                "Show some of what the command prints.",
            ));
        }
        let mut block = place.clone();
        let mut reaches = [false; 2];
        if let Some(lines) = place.lines
            && let Some(example) = document.example_at(lines)
        {
            let adds_nothing = |ends| {
                let stretched = stretched(lines, example, ends);
                document.shown(Some(stretched)).output() == shown.output()
            };
            reaches = [[true, false], [false, true]].map(adds_nothing);
            block.lines = Some(stretched(lines, example, reaches));
        }
        let mut pinned = self.file(&block)?;
        let output = OutputOf {
            command: command.to_owned(),
            folder: folder.to_owned(),
            name: name.map_or_else(|| format!("$ {command} ({place})"), String::from),
            shown: shown.digest(),
            reaches,
        };
        pinned.ext.set(OUTPUT_OF, &output);
        pinned.ext.need(NEEDS_OUTPUT_OF);
        Ok(pinned)
    }
}
