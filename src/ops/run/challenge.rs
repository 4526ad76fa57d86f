//! Breaks a claim's anchored code in a temporary checkout, to see whether its tests notice.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt::{self, Display};
use std::path::Path;
use std::time::{Duration, Instant, SystemTime};

use serde::Serialize;

use super::links::Links;
use super::suites::{Site, execute_in};
use super::{LinkResult, RunOptions, Tested};
use crate::anchor::link_name;
use crate::catalog::{Catalog, Claim, Lines, Place, Stance, ranked, vocabulary};
use crate::code::paths::name_of;
use crate::code::{FileClass, Outlines};
use crate::error::{Error, Result};
use crate::ops::Workspace;
use crate::ops::recheck::Survey;
use crate::suite::{Frame, SuiteRun, TestResult};
use crate::syntax::{Break, Definition, SymbolKind};
use crate::text::{clipped, decode, joined};

/// So that no one claim uses up [`MAX_BREAKS`].
const MAX_BREAKS_PER_CLAIM: usize = 4;
/// Each is a run of the suites.
const MAX_BREAKS: usize = 60;
/// A break may hang, so its run gets only this many times as long as the sound code took.
const PATIENCE: u32 = 5;
/// It gets this on top, since a quick suite's time varies most.
const SHORTEST_LIMIT: Duration = Duration::from_secs(20);
/// Both versions of the code have to fit in one sentence.
const MAX_QUOTED: usize = 60;

vocabulary! {
    /// Whether a test noticed that the code was broken.
    Challenge { Caught = "caught", Survived = "survived", Untried = "untried" }
}

/// A break, as people are told of it.
#[derive(Clone, Serialize)]
pub struct TriedBreak {
    #[serde(flatten)]
    pub place: Place,
    pub was: String,
    pub became: String,
}

impl Display for TriedBreak {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [was, became] =
            [&self.was, &self.became].map(|text| joined(text.split_whitespace(), " "));
        let [was, became] = [&was, &became].map(|text| clipped(text, MAX_QUOTED));
        write!(f, "`{was}` as `{became}` at {}", self.place)
    }
}

/// A file, and a break in it.
type Sabotage = (String, Break);
/// The result of each link, by its position. Empty if the run showed nothing.
type Results = Vec<Option<TestResult>>;

struct Arena<'a> {
    ws: &'a Workspace,
    tested: &'a Tested,
    links: &'a Links,
    site: Site,
    options: RunOptions,
    tried: HashMap<Sabotage, Results>,
    /// What the sound code prints too, such as the places of warnings.
    usual_frames: BTreeSet<Frame>,
    /// Builds go by the times of files, some to the second, so each write gets a later one.
    clock: SystemTime,
}

/// `results` are those of `links`, in the same order.
pub(super) fn challenge(
    ws: &Workspace,
    catalog: &Catalog,
    tested: &Tested,
    options: &RunOptions,
    links: &Links,
    results: &mut [LinkResult],
) -> Result<()> {
    let mut passing: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (position, link) in results.iter_mut().enumerate() {
        let wanted = options.only_challenge.as_ref();
        if wanted.is_none_or(|claims| claims.contains(&link.claim)) {
            link.challenge = Some(Challenge::Untried);
            if link.result == Some(TestResult::Passed) && link.reason.is_none() {
                passing.entry(link.claim).or_default().push(position);
            }
        }
    }
    let survey = Survey::all(ws, &ws.anchor_cache(), catalog, tested.snapshot);
    let mut targets = Vec::new();
    for (id, positions) in passing {
        let places = code_of(&survey, catalog.claim(id)?);
        if !places.is_empty() {
            targets.push((places, positions));
        }
    }
    if targets.is_empty() {
        return Ok(());
    }
    let (mut arena, sound) = Arena::open(ws, tested, links, options)?;
    for (places, mut open) in targets {
        // A test that fails there for want of an ignored file would seem to catch anything.
        open.retain(|&at| sound.get(at) == Some(&Some(TestResult::Passed)));
        for sabotage in arena.breaks_in(&places) {
            if open.is_empty() {
                break;
            }
            let (tried, outcomes) = arena.attempt(&sabotage)?;
            open.retain(|&at| !results[at].note(&tried, outcomes.get(at).copied().flatten()));
        }
    }
    Ok(())
}

/// Where its supporting anchors are, other than in tests.
fn code_of(survey: &Survey, claim: &Claim) -> Vec<Place> {
    let items = survey.items_of(claim.id).iter().filter(|item| {
        let evidence = item.evidence.and_then(|id| claim.item(id));
        evidence.is_some_and(|it| it.stance == Stance::Supports && link_name(it).is_none())
    });
    let mut places: Vec<Place> = items.filter_map(|item| item.place()).collect();
    places.retain(|place| FileClass::of(&place.path) != FileClass::Test);
    places
}

impl LinkResult {
    /// Says whether the test caught the break.
    fn note(&mut self, tried: &TriedBreak, result: Option<TestResult>) -> bool {
        match result {
            Some(TestResult::Failed) => {
                self.challenge = Some(Challenge::Caught);
                self.breaks = vec![tried.clone()];
            }
            Some(TestResult::Passed) => {
                self.challenge = Some(Challenge::Survived);
                self.breaks.push(tried.clone());
            }
            Some(TestResult::Skipped) | None => {}
        }
        self.challenge == Some(Challenge::Caught)
    }
}

impl<'a> Arena<'a> {
    /// With the results of the code as it is.
    fn open(
        ws: &'a Workspace,
        tested: &'a Tested,
        links: &'a Links,
        options: &RunOptions,
    ) -> Result<(Self, Results)> {
        let mut arena = Self {
            ws,
            tested,
            links,
            site: Site::copy_of(ws, tested)?,
            options: RunOptions {
                command: options.command.clone(),
                junit: options.junit.clone(),
                limit: options.limit,
                ..RunOptions::default()
            },
            tried: HashMap::new(),
            usual_frames: BTreeSet::new(),
            clock: SystemTime::now(),
        };
        let started = Instant::now();
        let suites = execute_in(ws, &arena.site, &arena.options)?;
        arena.options.limit = options
            .limit
            .min(SHORTEST_LIMIT + PATIENCE * started.elapsed());
        arena.usual_frames = arena.frames_of(&suites)?;
        let sound = arena.results_of(&suites);
        Ok((arena, sound))
    }

    /// One of each kind before a second of any, so that a few runs cover some ground.
    fn breaks_in(&self, places: &[Place]) -> Vec<Sabotage> {
        let outlines = Outlines::new(&self.ws.repo);
        let mut found: Vec<Sabotage> = Vec::new();
        for Place { path, lines } in places {
            let data = std::fs::read(self.site.root.join(path)).unwrap_or_default();
            let breaks = outlines
                .read(path, &data)
                .map(|source| source.breaks(*lines));
            found.extend(breaks.into_iter().flatten().map(|it| (path.clone(), it)));
        }
        let ranks = ranked(found.iter().map(|(_, it)| it.kind));
        let mut ranked: Vec<_> = ranks.map(|(kind, rank)| (rank, kind)).zip(&found).collect();
        ranked.sort_by_key(|&(order, _)| order);
        let first = ranked.into_iter().take(MAX_BREAKS_PER_CLAIM);
        first.map(|(_, sabotage)| sabotage.clone()).collect()
    }

    fn attempt(&mut self, sabotage: &Sabotage) -> Result<(TriedBreak, Results)> {
        let (path, change) = sabotage;
        let file = self.site.root.join(path);
        let sound = std::fs::read(&file).map_err(|cause| Error::io("read", &file, &cause))?;
        if !self.tried.contains_key(sabotage) && self.tried.len() < MAX_BREAKS {
            self.write(&file, &change.applied_to(&sound))?;
            let suites = execute_in(self.ws, &self.site, &self.options)?;
            self.write(&file, &sound)?;
            let mut results = self.results_of(&suites);
            // A test that only calls the code would have noticed that too.
            if self.has_crashed(&suites)? {
                for result in &mut results {
                    result.take_if(|it| *it == TestResult::Failed);
                }
            }
            self.tried.insert(sabotage.clone(), results);
        }
        let tried = TriedBreak {
            place: Place {
                path: path.clone(),
                lines: Some(Lines::only(change.line)),
            },
            was: decode(&sound[change.bytes.clone()]).into_owned(),
            became: change.in_brief().to_owned(),
        };
        Ok((tried, self.tried.get(sabotage).cloned().unwrap_or_default()))
    }

    /// When an assertion fails, the product's code has returned, so no trace runs through it.
    fn has_crashed(&self, suites: &[SuiteRun]) -> Result<bool> {
        let outlines = Outlines::new(&self.ws.repo);
        let is_in_the_product = |path: &String, line: u32| {
            let data = std::fs::read(self.site.root.join(path)).unwrap_or_default();
            let definitions = outlines.read(path, &data).map(|it| it.outline.definitions);
            let is_a_test = |it: &Definition| {
                it.kind == SymbolKind::Test && it.lines.overlaps(Lines::only(line))
            };
            FileClass::of(path) == FileClass::Product
                && definitions.is_some_and(|all| !all.iter().any(is_a_test))
        };
        if suites.iter().any(|suite| suite.has_crashed) {
            return Ok(true);
        }
        let frames = self.frames_of(suites)?;
        Ok(frames.difference(&self.usual_frames).any(|(name, line)| {
            let mut files = self.site.files.iter().filter(|path| name_of(path) == name);
            files.any(|path| is_in_the_product(path, *line))
        }))
    }

    /// The places in the repository's files that the suites' output names.
    fn frames_of(&self, suites: &[SuiteRun]) -> Result<BTreeSet<Frame>> {
        let names: BTreeSet<&str> = self.site.files.iter().map(|path| name_of(path)).collect();
        let mut frames = BTreeSet::new();
        for suite in suites {
            frames.extend(suite.frames(|name| names.contains(name))?);
        }
        Ok(frames)
    }

    fn results_of(&self, suites: &[SuiteRun]) -> Results {
        let links = self
            .links
            .results(&self.ws.repo, self.tested, suites)
            .into_iter();
        links
            .map(|link| link.result.filter(|_| link.reason.is_none()))
            .collect()
    }

    fn write(&mut self, path: &Path, data: &[u8]) -> Result<()> {
        self.clock = self.clock.max(SystemTime::now()) + Duration::from_secs(1);
        let written = std::fs::write(path, data).and_then(|()| {
            let file = std::fs::File::options().write(true).open(path)?;
            file.set_modified(self.clock)
        });
        written.map_err(|cause| Error::io("write", path, &cause))
    }
}
