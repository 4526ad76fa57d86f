//! The links that markers and reports ask for, and which of them the catalog has.

use std::collections::HashSet;
use std::path::PathBuf;

use serde::Serialize;

use crate::anchor::{Found, Item};
use crate::catalog::{Claim, ClaimId, Holders, Lines, Place, TEST, vocabulary};
use crate::code::markers::{self, Marker, Subject};
use crate::code::{FileClass, Outlines};
use crate::error::Result;
use crate::ops::Workspace;
use crate::ops::notice::RecordNotice;
use crate::ops::recheck::Survey;
use crate::suite::{SuiteRun, Test, TestIndex, read_reports};

vocabulary! {
    /// What is wrong with a marker.
    MarkerFault {
        Unknown = "unknown",
        Retired = "retired",
        Ambiguous = "ambiguous",
        Adrift = "adrift",
        Unlinked = "unlinked",
    }
}

#[derive(Clone, PartialEq, Serialize, schemars::JsonSchema)]
pub struct MarkerProblem {
    #[serde(flatten)]
    pub place: Place,
    pub key: String,
    pub fault: MarkerFault,
}

/// Something in the marker's own file.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Target {
    Test {
        name: String,
        lines: Lines,
    },
    Symbol {
        name: String,
        lines: Lines,
    },
    /// `None` for all of them.
    Lines(Option<Lines>),
}

pub(super) struct Wish {
    pub claim: ClaimId,
    pub key: String,
    pub marker: Place,
    pub target: Target,
}

pub(super) struct Wishes<'a> {
    ws: &'a Workspace,
    survey: &'a Survey<'a>,
    keys: Holders,
    seen: HashSet<(ClaimId, String, Target)>,
    pub new: Vec<Wish>,
    /// How many the catalog has.
    pub met: usize,
    pub problems: Vec<MarkerProblem>,
}

impl<'a> Wishes<'a> {
    pub fn new(ws: &'a Workspace, survey: &'a Survey<'a>) -> Self {
        Self {
            ws,
            survey,
            keys: survey.identities().catalog().keys(),
            seen: HashSet::new(),
            new: Vec::new(),
            met: 0,
            problems: Vec::new(),
        }
    }

    pub fn read_markers(&mut self, also_other_tools: bool) -> Result<()> {
        let (repo, snapshot) = (&self.ws.repo, self.survey.target);
        let outlines = Outlines::new(repo);
        for (path, mut markers) in markers::find(repo, snapshot)? {
            markers.retain(|marker| marker.is_ours || also_other_tools);
            let Some(blob) = repo.file(snapshot, &path)?.filter(|_| !markers.is_empty()) else {
                continue;
            };
            let data = repo.blob(blob)?;
            let source = outlines.read(&path, &data);
            let tests = source.map(|it| Test::all_of(&path, it)).unwrap_or_default();
            for marker in markers {
                let place = Place {
                    path: path.clone(),
                    lines: Some(Lines::only(marker.line)),
                };
                let is_known = |key: &String| self.keys.spelled(key).is_some();
                if !marker.may_be_chance || marker.keys.iter().any(is_known) {
                    self.add(&marker.keys, place, targets(&path, &marker, &tests));
                }
            }
        }
        Ok(())
    }

    pub fn read_reports(&mut self, reports: &[PathBuf]) -> Result<()> {
        if reports.is_empty() {
            return Ok(());
        }
        let mut run = SuiteRun::reported(read_reports(reports)?);
        run.cases.retain(|case| !case.requirements.is_empty());
        let index = TestIndex::all(&self.ws.repo, self.survey.target)?;
        let mut strays = Vec::new();
        for (case, test) in run.cases.iter().zip(index.tests_of_cases(&run)) {
            let Some(test) = test else {
                strays.push(case.name.clone());
                continue;
            };
            for key in &case.requirements {
                let place = Place {
                    path: test.file.clone(),
                    lines: Some(Lines::only(test.lines().start)),
                };
                self.add(std::slice::from_ref(key), place, vec![Target::of(test)]);
            }
        }
        if !strays.is_empty() {
            self.ws.notify(RecordNotice::TestsNotFound(strays));
        }
        Ok(())
    }

    fn add(&mut self, spellings: &[String], marker: Place, targets: Vec<Target>) {
        let known = spellings.iter().find_map(|key| self.keys.spelled(key));
        let key = known.unwrap_or(&spellings[0]).to_owned();
        let claim = match self.claim_for(&key) {
            Ok(_) if targets.is_empty() => Err(MarkerFault::Adrift),
            found => found,
        };
        let claim = match claim {
            Ok(claim) => claim,
            Err(fault) => {
                let place = marker;
                self.problems.push(MarkerProblem { place, key, fault });
                return;
            }
        };
        for target in targets {
            if !self
                .seen
                .insert((claim.id, marker.path.clone(), target.clone()))
            {
                continue;
            }
            let mut items = self.survey.items_of(claim.id).iter();
            if items.any(|item| target.is_met_by(&marker.path, claim, item)) {
                self.met += 1;
                continue;
            }
            self.new.push(Wish {
                claim: claim.id,
                key: key.clone(),
                marker: marker.clone(),
                target,
            });
        }
    }

    fn claim_for(&self, key: &str) -> Result<&'a Claim, MarkerFault> {
        let id = self.keys.only(key).map_err(|_| MarkerFault::Ambiguous)?;
        let catalog = self.survey.identities().catalog();
        match id.and_then(|id| catalog.get(id)) {
            Some(claim) if claim.is_active() => Ok(claim),
            Some(_) => Err(MarkerFault::Retired),
            None => Err(MarkerFault::Unknown),
        }
    }
}

/// A marker on a suite, a class of tests or a file of them links each test.
fn targets(path: &str, marker: &Marker, tests: &[Test]) -> Vec<Target> {
    let is_meant = |test: &&Test| match &marker.subject {
        Subject::Definition { lines, .. } => lines.overlaps(test.lines()),
        Subject::Lines(lines) => lines.overlaps(test.lines()),
        Subject::File => FileClass::of(path) == FileClass::Test,
        Subject::Nothing => false,
    };
    let tests: Vec<Target> = tests.iter().filter(is_meant).map(Target::of).collect();
    match marker.subject.clone() {
        _ if !tests.is_empty() => tests,
        Subject::Definition { name, lines } => vec![Target::Symbol { name, lines }],
        Subject::Lines(lines) => vec![Target::Lines(Some(lines))],
        Subject::File => vec![Target::Lines(None)],
        Subject::Nothing => Vec::new(),
    }
}

impl Target {
    fn of(test: &Test) -> Self {
        Self::Test {
            name: test.to_string(),
            lines: test.lines(),
        }
    }

    /// An anchor that has changed is still the link. It asks for a look, and not for a second one.
    fn is_met_by(&self, path: &str, claim: &Claim, item: &Item) -> bool {
        let (Some(evidence), Found::File { pinned, symbol, .. }) = (item.evidence, &item.found)
        else {
            return false;
        };
        let now = item.place().filter(|place| place.path == path);
        let is_at = |lines: &Lines| now.as_ref().is_some_and(|now| now.lines == Some(*lines));
        match self {
            Self::Test { name, lines } => {
                let linked = claim.item(evidence).and_then(|link| link.ext.get(TEST));
                linked.is_some_and(|linked| linked == *name || is_at(lines))
            }
            Self::Symbol { name, lines } => {
                is_at(lines) || (pinned.path == path && symbol.as_ref() == Some(name))
            }
            Self::Lines(None) => now.is_some() && pinned.lines.is_none(),
            Self::Lines(Some(lines)) => now
                .and_then(|it| it.lines)
                .is_some_and(|it| it.overlaps(*lines)),
        }
    }
}
